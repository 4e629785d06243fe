package active

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// Overhead is what a request costs at least.
const Overhead = overhead

// Frame is a header with its payload.
type Frame struct {
	Header  btl.Header
	Payload []byte
}

// NewModule returns the module of a component with the given credit.
func NewModule(host *osc.Host, w osc.Window, credit int) (osc.Module, btl.Handler) {
	m := (&Service{host: host, credit: credit, typeLimit: 1 << 20}).NewModule(w)
	return m, m
}

// Answer is the start of the first answer of rank 0.
func Answer() btl.Header { return btl.Header{Op: frameAnswer} }

// Get asks for some bytes.
func Get(offset, n int) Frame {
	return Frame{Header: accessHeader(frameGet, osc.Target{Offset: offset, Count: n}, byteSlot, 0)}
}

// Put writes some bytes.
func Put(offset int, data []byte) Frame {
	return Frame{accessHeader(framePut, osc.Target{Offset: offset, Count: len(data)}, byteSlot, 0), data}
}

// Conversations returns frames of every kind, sound and unsound, for a part of 64 bytes.
func Conversations() [][]Frame {
	describe := func(t *datatype.Type) Frame {
		description := datatype.Marshal(t)
		return Frame{btl.Header{Op: frameType, Flags: firstSmallSlot, ID: uint32(len(description))}, description}
	}
	ones := []byte{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	accesses := func(t *datatype.Type, offset, count int, arg uint64) []Frame {
		frames := []Frame{describe(t)}
		add := func(op uint8, operator int, payload []byte) {
			h := accessHeader(op, osc.Target{Offset: offset, Count: count}, firstSmallSlot, operator)
			h.Arg = arg
			frames = append(frames, Frame{h, payload})
		}
		add(framePut, 0, ones)
		add(frameGet, 0, nil)
		add(frameAccumulate, 0, ones)
		add(frameFetch, 1, ones)
		add(frameRead, 2, binary.LittleEndian.AppendUint32(nil, 16))
		add(frameSwap, 1, ones)
		return append(frames, Frame{Header: btl.Header{Op: frameFlush}})
	}
	backwards, _ := datatype.Vector(2, 1, -1, datatype.Int64)
	wide, _ := datatype.Resized(datatype.Int64, 0, 1<<62)
	bare := func(op uint8, tag int32) Frame { return Frame{Header: btl.Header{Op: op, Tag: tag}} }
	return [][]Frame{
		accesses(datatype.Int64, 8, 2, 0), accesses(datatype.Int64, 56, 2, 0), accesses(datatype.Int64, -8, 2, 0),
		accesses(datatype.Int64, 48, 2, 8), accesses(datatype.Int64, 48, 2, 1<<63), accesses(datatype.Int64, 0, -1, 0),
		accesses(backwards, 0, 1, 0), accesses(backwards, 8, 1, 0), accesses(wide, 0, 5, 0), accesses(datatype.LB, 0, 1, 0),
		{{btl.Header{Op: framePut, Flags: andFlush, Tag: 16}, ones}, {btl.Header{Op: frameGet, Flags: andFlush, Tag: 65}, nil}},
		{Put(60, ones), Get(0, 65), Put(0, nil)},
		{bare(frameLock, 2), bare(frameUnlock, 0), bare(frameLock, 1), bare(frameLock, 1)},
		{bare(frameComplete, 0), bare(framePost, 0), bare(frameRefusal, -5), bare(frameGrant, 0)},
		{{btl.Header{Op: frameAnswer}, ones}, {btl.Header{Op: frameAnswer, Arg: 16}, make([]byte, 49)}},
		{{btl.Header{Op: frameAnswer}, make([]byte, 64)}, bare(frameAnswer, 0)},
		{bare(frameFailure, 3), bare(osc.OpClosed, 0), bare(200, 0)},
		{{btl.Header{Op: frameType, Flags: largeSlot, ID: 1 << 31}, ones}},
	}
}
