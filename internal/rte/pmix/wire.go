package pmix

import (
	"errors"
	"fmt"
)

// A command is the first field of a request.
type command byte

const (
	cmdJobData        command = 0
	cmdAbort          command = 1
	cmdCommit         command = 2
	cmdFence          command = 3
	cmdGet            command = 4
	cmdFinalize       command = 5
	cmdPublish        command = 6
	cmdLookup         command = 7
	cmdUnpublish      command = 8
	cmdSpawn          command = 9
	cmdRegisterEvents command = 13
	cmdUnknown        command = 255 // A server refuses it, and does nothing else.
)

// A dataType is a pmix_data_type_t. Those that have only a row in [layouts] have no name here.
type dataType uint16

const (
	typeUndefined   dataType = 0
	typeBool        dataType = 1
	typeByte        dataType = 2
	typeString      dataType = 3
	typeSize        dataType = 4
	typePID         dataType = 5
	typeInt         dataType = 6
	typeInt8        dataType = 7
	typeInt16       dataType = 8
	typeInt32       dataType = 9
	typeInt64       dataType = 10
	typeUint        dataType = 11
	typeUint8       dataType = 12
	typeUint16      dataType = 13
	typeUint32      dataType = 14
	typeUint64      dataType = 15
	typeStatus      dataType = 20
	typeValue       dataType = 21
	typeProc        dataType = 22
	typeInfo        dataType = 24
	typeBytes       dataType = 27
	typePersistence dataType = 30
	typeArray       dataType = 39
	typeRank        dataType = 40
	typeCoordinates dataType = 47
	typeRegex       dataType = 49
	typeGeometry    dataType = 53
)

const rankAll uint32 = 0xfffffffe

// A proc is a process, or with rankAll a job.
type proc struct {
	namespace string
	rank      uint32
}

// A value has the field that suits its type. Of the types that the client has no use for, it has none.
type value struct {
	kind   dataType
	number int64
	data   []byte // a string's, without the terminator, or a byte object's
	proc   proc
	infos  list // an array of infos
}

func (v value) isNumber() bool {
	return v.kind >= typeSize && v.kind <= typeUint64 || v.kind == typeStatus || v.kind == typeRank
}

func textValue(text string) value { return value{kind: typeString, data: []byte(text)} }

var yes = value{kind: typeBool, number: 1}

// A pair is a key and its value: PMIx's kval, or its info without the flags.
type pair struct {
	key string
	value
}

type list []pair

// find returns the value of a key, or one of typeUndefined.
func (l list) find(key string) value {
	for _, p := range l {
		if p.key == key {
			return p.value
		}
	}
	return value{}
}

// A status is a pmix_status_t: the outcome of a request, or the code of an event.
type status int32

const (
	statusOK           status = 0
	statusAborted      status = -7
	statusNotFound     status = -46
	statusUnsupported  status = -47
	statusDuplicateKey status = -53
	statusJobEnded     status = -145
	statusDoneAtOnce   status = -157
	statusNoFinalize   status = -200
	statusKilled       status = -400
	statusNotStarted   status = -401
	statusSignaled     status = -402
	statusExitedBadly  status = -404
)

var statusTexts = map[status]string{
	-1: "it gives no reason", -12: "the user or group is not the job's", -16: "unknown data type",
	-20: "it cannot read the request", -23: "no permission", -24: "timed out", -25: "a daemon is out of reach",
	-27: "bad parameter", -29: "out of resources", -32: "out of memory", -50: "it cannot read the request",
	-52: "a process has ended without taking part", -61: "a process has ended without taking part",
	-177: "the program is not executable", -179: "the processes cannot be placed", -181: "the job failed to launch",
	-188: "no hosts can be allocated", -190: "the program was not found", -233: "the working folder was not found",
	-234: "there are too few slots", 69: "the processes cannot be placed", // the last is Open MPI 4's own

	statusNotFound: "not found", statusUnsupported: "not supported",
}

func (s status) Error() string {
	if text, known := statusTexts[s]; known {
		return fmt.Sprintf("%s (PMIx status %d)", text, int(s))
	}
	return fmt.Sprintf("PMIx status %d", int(s))
}

// Is lets callers test for errors.ErrUnsupported.
func (s status) Is(target error) bool {
	return s == statusUnsupported && target == errors.ErrUnsupported
}
