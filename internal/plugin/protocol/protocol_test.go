package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// Plugins that are installed send and expect these messages. The file may grow, but never change.
func TestVersion1IsStillUnderstood(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var messages struct {
		Settings    []Setting
		Description Description
		Session     Session
		Opened      Opened
		Limits      btl.Limits
		Question    Question
		Answer      Answer
		Closing     Closing
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&messages); err != nil {
		t.Fatal(err)
	}
	const want = `0: take the next 4 steps 2 times
1: receive Temp[0:8] from 0
2: wait
3: reduce Temp[0:8] and Send[0:8]+8 to Recv[0:8]+8
4: send Recv[0:8]+8 to 1
5: copy Recv[8:16] to Temp[0:8]
6: bcast on node from Send[0:0] to Recv[0:16]
`
	if got := messages.Answer.Schedule.String(); got != want || messages.Question.Call.Op.String() != "allreduce" {
		t.Errorf("%v is planned as\n%s", messages.Question.Call.Op, got)
	}
}

func TestFieldsOfALaterReleaseAreSkipped(t *testing.T) {
	var q Question
	message := `{"Later": [1], "Module": 2, "Comm": {"Later": {}, "Rank": 3}, "Call": {"Later": true, "Bytes": 4}}`
	if err := (Codec{}).Unmarshal([]byte(message), &q); err != nil || q.Module != 2 || q.Comm.Rank != 3 || q.Call.Bytes != 4 {
		t.Errorf("got %+v, %v", q, err)
	}
}

func TestTheRingsLayoutIsThatOfVersion1(t *testing.T) {
	mem := overlay.Aligned(ringSize)
	header := btl.Header{Context: 1, Arg: 2, Source: 3, Dest: 4, Tag: 5, ID: 6, Aux: 7, Flags: 8, Op: 9, Kind: btl.KindControl}
	newRing(mem).put(Gone, 258, &header, datatype.Bytes([]byte("why")))
	want := strings.ReplaceAll("\x02...\x02\x01..\x03......."+"\x01.......\x02.......\x03...\x04...\x05...\x06...\x07...\x08.\x09\x02"+"why", ".", "\x00")
	var c control
	offsets := [...]uintptr{unsafe.Offsetof(c.read), unsafe.Offsetof(c.asleep), unsafe.Offsetof(c.starved)}
	if got := string(mem[4096:][:len(want)]); got != want || mem[0] != 64 || RingsSize != 2244608 || offsets != [...]uintptr{128, 256, 384} {
		t.Errorf("the record is %q, in %d of %d bytes, and the control words are at %v", got, mem[0], RingsSize, offsets)
	}
}

func TestAGarbledRecordIsRefused(t *testing.T) {
	for _, at := range []int{0, 4, 8, 11} { // the type, the peer, and the length twice
		r := newRing(overlay.Aligned(ringSize))
		r.put(Frame, 1, new(btl.Header), datatype.Data{})
		r.data[at] = 200
		if _, err := r.peek(new(Record), 2); !errors.Is(err, errGarbled) {
			t.Errorf("with byte %d changed: %v", at, err)
		}
	}
}

func FuzzRing(f *testing.F) {
	const ranks = 2
	r := newRing(overlay.Aligned(ringSize))
	r.put(Frame, 1, new(btl.Header), datatype.Bytes([]byte("payload")))
	f.Add(bytes.Clone(r.data[:line]), uint64(0), uint64(line))
	f.Add([]byte("\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x01\x00"), uint64(capacity-1), uint64(capacity))
	f.Add([]byte("\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x01\x00"), uint64(capacity-1), uint64(capacity))
	f.Fuzz(func(t *testing.T, start []byte, read, waiting uint64) {
		r.read.Store(read)
		r.written.Store(read + waiting)
		copy(r.data[read%capacity:], append(bytes.Clone(start), make([]byte, payloadAt)...))
		var record Record
		if ok, _ := r.peek(&record, ranks); ok && (record.Peer < 0 || record.Peer >= ranks || record.Type > Gone ||
			len(record.Payload) > MaxPayload || uint64(Cost(len(record.Payload))) > waiting) {
			t.Errorf("%d waiting bytes gave %d of type %d from rank %d", waiting, len(record.Payload), record.Type, record.Peer)
		}
	})
}
