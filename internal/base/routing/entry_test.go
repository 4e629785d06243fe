package routing

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"testing"
)

func FuzzModexEntry(f *testing.F) {
	good := entry{"shm": {}, "tcp": bytes.Repeat([]byte{7}, 200)}.encode()
	f.Add(good)
	f.Add(good[:len(good)-1])
	f.Add(binary.AppendUvarint(nil, math.MaxUint64))
	f.Add(bytes.Repeat([]byte{0xff}, 11))
	f.Fuzz(func(t *testing.T, b []byte) {
		e, err := decodeEntry(b)
		if err != nil {
			return
		}
		encoded := e.encode()
		if again, err := decodeEntry(encoded); err != nil || len(encoded) > len(b) || !maps.EqualFunc(e, again, bytes.Equal) {
			t.Errorf("%x was read as %x, and that as %x, %v", b, e, again, err)
		}
	})
}
