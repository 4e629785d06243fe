package mpierr

import "strconv"

// Class says what kind of thing went wrong. It is an error itself, so that
// errors.Is(err, Truncate) finds every Error of that class.
type Class int

// The classes: Canceled, and MPI's but for those of the tool interface. Package
// mpi has each but ABI with the prefix Err. Their numbers are not those of any C library.
const (
	Other Class = iota + 1
	Buffer
	Count
	Type
	Tag
	Comm
	Rank
	Request
	Root
	Group
	Op
	Topology
	Dims
	Arg
	Unknown
	Truncate
	Intern
	InStatus
	Pending
	Keyval
	NoMem
	Base
	Info
	InfoKey
	InfoValue
	InfoNoKey
	Win
	Size
	Disp
	LockType
	Assert
	RMAConflict
	RMASync
	RMARange
	RMAAttach
	RMAShared
	RMAFlavor
	NotSame
	Session
	UnsupportedOperation
	ValueTooLarge
	ProcAborted
	ProcFailed
	Revoked
	Canceled
	File
	IO
	Access
	Amode
	BadFile
	NoSuchFile
	FileExists
	FileInUse
	NoSpace
	Quota
	ReadOnly
	Conversion
	DupDatarep
	UnsupportedDatarep
	Spawn
	Port
	Service
	Name
	ABI
)

// Last is the highest class.
const Last = ABI

var classText = [...]string{
	Other:                "error",
	Buffer:               "invalid buffer",
	Count:                "invalid count",
	Type:                 "invalid datatype",
	Tag:                  "invalid tag",
	Comm:                 "invalid communicator",
	Rank:                 "invalid rank",
	Request:              "invalid request",
	Root:                 "invalid root",
	Group:                "invalid group",
	Op:                   "invalid operator",
	Topology:             "invalid topology",
	Dims:                 "invalid dimensions",
	Arg:                  "invalid argument",
	Unknown:              "unknown error",
	Truncate:             "message truncated",
	Intern:               "internal error",
	InStatus:             "error in a status",
	Pending:              "request pending",
	Keyval:               "invalid attribute key",
	NoMem:                "out of memory",
	Base:                 "invalid base address",
	Info:                 "invalid info",
	InfoKey:              "invalid info key",
	InfoValue:            "invalid info value",
	InfoNoKey:            "no such info key",
	Win:                  "invalid window",
	Size:                 "invalid size",
	Disp:                 "invalid displacement",
	LockType:             "invalid lock type",
	Assert:               "invalid assertion",
	RMAConflict:          "conflicting window accesses",
	RMASync:              "wrong window synchronization",
	RMARange:             "access outside the window",
	RMAAttach:            "memory cannot be attached",
	RMAShared:            "memory cannot be shared",
	RMAFlavor:            "wrong kind of window",
	NotSame:              "ranks disagree",
	Session:              "invalid session",
	UnsupportedOperation: "unsupported operation",
	ValueTooLarge:        "value too large",
	ProcAborted:          "job aborted",
	ProcFailed:           "process failed",
	Revoked:              "communicator revoked",
	Canceled:             "operation canceled",
	File:                 "invalid file",
	IO:                   "I/O error",
	Access:               "permission denied",
	Amode:                "invalid file mode",
	BadFile:              "invalid file name",
	NoSuchFile:           "no such file",
	FileExists:           "file exists",
	FileInUse:            "file in use",
	NoSpace:              "no space left",
	Quota:                "quota exceeded",
	ReadOnly:             "read-only file",
	Conversion:           "data conversion failed",
	DupDatarep:           "data representation exists",
	UnsupportedDatarep:   "unknown data representation",
	Spawn:                "cannot spawn",
	Port:                 "invalid port",
	Service:              "invalid service",
	Name:                 "unknown service name",
	ABI:                  "conflict with the binary interface",
}

// Error describes the class in a few words.
func (c Class) Error() string {
	if c < Other || int(c) >= len(classText) {
		return "error class " + strconv.Itoa(int(c))
	}
	return classText[c]
}
