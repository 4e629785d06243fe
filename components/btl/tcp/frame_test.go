package tcp

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

type frame struct {
	header  btl.Header
	payload string
}

// recorder has a place for the frames with an odd tag.
type recorder struct{ frames []frame }

func (r *recorder) Place(_ int, h *btl.Header, n int) []byte {
	if h.Tag%2 == 0 {
		return nil
	}
	return make([]byte, n)
}

func (r *recorder) Deliver(_ int, h *btl.Header, payload []byte) {
	r.frames = append(r.frames, frame{*h, string(payload)})
}

// parse is the decoder for a stream that is all there. It counts the receipts that came, and those that are owed.
func parse(b []byte) (frames []frame, counts [2]int, stopped bool) {
	for len(b) >= lengthSize {
		word := binary.LittleEndian.Uint32(b)
		if word == receipt {
			counts[0]++
			b = b[lengthSize:]
			continue
		}
		length := int(word % wantsReceipt)
		if length > maxPayload {
			return frames, counts, true
		}
		if len(b) < prefixSize+length {
			break
		}
		f := frame{payload: string(b[prefixSize:][:length])}
		f.header.Decode(b[lengthSize:])
		counts[1] += int(word / wantsReceipt)
		frames, b = append(frames, f), b[prefixSize+length:]
	}
	return frames, counts, false
}

func FuzzDecoder(f *testing.F) {
	var out outbox
	for tag, size := range []int{0, 1, firstReadSize, firstReadSize, 300, readSize + 1, readSize + 1, 5} {
		out.addPrefix(&btl.Header{Tag: int32(tag)}, size)
		out.addPayload(datatype.Bytes(content(tag, size)))
	}
	out.addSignal(receipt)
	out.addPrefix(&btl.Header{Tag: 1}, firstReadSize|wantsReceipt)
	out.addPayload(datatype.Bytes(content(0, firstReadSize)))
	out.addSignal(goodbye)
	for _, step := range []uint16{0, 2, prefixSize, 4999, 65535} {
		f.Add(out.own(), step)
	}
	f.Add(bytes.Repeat([]byte{0x7f}, 100), uint16(7))
	f.Add(append(binary.LittleEndian.AppendUint32(nil, maxPayload), make([]byte, 100)...), uint16(50))

	f.Fuzz(func(t *testing.T, stream []byte, step uint16) {
		var (
			d   decoder
			got recorder
			err error
		)
		for rest := stream; len(rest) > 0 && err == nil; {
			n := copy(d.space(), rest[:min(len(rest), int(step)+1)])
			if n == 0 || cap(d.buffer) > maxPayload+prefixSize {
				t.Fatalf("%d bytes fit in a buffer of %d", n, cap(d.buffer))
			}
			rest, err = rest[n:], d.advance(n, 0, &got)
		}
		want, counts, stopped := parse(stream)
		if counts != [2]int{d.receipts, d.owed} {
			t.Errorf("%d receipts came and %d are owed; want %v", d.receipts, d.owed, counts)
		}
		if !reflect.DeepEqual(got.frames, want) || stopped != (err != nil) {
			t.Errorf("got %d frames and the error %v; want %d frames, and an error: %t", len(got.frames), err, len(want), stopped)
		}
	})
}
