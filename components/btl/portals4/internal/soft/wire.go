package soft

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// A message is a record, with up to a chunk of its data, and then as many
// further records as the rest of the data takes. The first records of messages
// go out in the order of issue; the further ones of all messages take turns.
const (
	recordSize = 48
	chunkSize  = 16 << 10
)

type recordKind uint8

const (
	putRecord recordKind = iota + 1
	putMoreRecord
	getRecord
	ackRecord
	replyRecord
	replyMoreRecord
	goodbyeRecord
	atomicRecord // its data is the operand, its header data what to compare with, and its answer a reply
)

type record struct {
	kind       recordKind
	status     ptl.Status
	pt         ptl.PT
	atomic     ptl.AtomicOp
	chunk      int    // bytes of data that follow
	id         uint64 // the initiator's number for the operation
	matchBits  uint64
	headerData uint64
	length     int // requested, or in an answer moved
	offset     int
}

func (r *record) append(b []byte) []byte {
	le := binary.LittleEndian
	b = le.AppendUint32(append(b, byte(r.kind), byte(r.status), byte(r.pt), byte(r.atomic)), uint32(r.chunk))
	for _, word := range [...]uint64{r.id, r.matchBits, r.headerData, uint64(r.length), uint64(r.offset)} {
		b = le.AppendUint64(b, word)
	}
	return b
}

func (r *record) decode(b []byte) error {
	le := binary.LittleEndian
	chunk, length, offset := le.Uint32(b[4:]), le.Uint64(b[32:]), le.Uint64(b[40:])
	if chunk > chunkSize || length > math.MaxInt || offset > math.MaxInt {
		return fmt.Errorf("it sent a record with impossible sizes (chunk %d, length %d, offset %d)", chunk, length, offset)
	}
	*r = record{
		kind: recordKind(b[0]), status: ptl.Status(b[1]), pt: ptl.PT(b[2]), atomic: ptl.AtomicOp(b[3]), chunk: int(chunk),
		id: le.Uint64(b[8:]), matchBits: le.Uint64(b[16:]), headerData: le.Uint64(b[24:]),
		length: int(length), offset: int(offset),
	}
	return nil
}
