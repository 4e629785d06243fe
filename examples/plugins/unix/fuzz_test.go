package unix

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/progress"
)

func FuzzStream(f *testing.F) {
	const maxFrame = 32 << 10
	for _, length := range []uint32{0, 5, maxFrame + 1, goodbye} {
		f.Add(append(binary.LittleEndian.AppendUint32(nil, length), make([]byte, btl.HeaderSize+5)...))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		host := new(btl.Host)
		host.Progress = progress.New(progress.Options{})
		defer host.Progress.Close()
		reader, taken := &transport{host: host, frame: maxFrame, depth: 1, open: t.Context()}, 0
		_ = reader.read(t.Context(), bytes.NewReader(stream), func(_ *btl.Header, payload []byte) {
			if taken += btl.HeaderSize + len(payload); len(payload) > maxFrame || taken > len(stream) {
				t.Errorf("a frame of %d bytes makes %d of %d", len(payload), taken, len(stream))
			}
		})
	})
}
