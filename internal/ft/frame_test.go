package ft

import (
	"bytes"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/base/routing"
)

func FuzzValue(f *testing.F) {
	const size = 8
	procs, _ := proc.NewTable(0, size)
	more, _ := proc.NewTable(0, size+1)
	good := (&Value{Flags: [2]uint64{1, 2}, Context: 3, Acknowledged: []int{5}, Failed: []int{0, 7}}).encode(procs)
	f.Add(good)
	f.Add(good[:valueHead])
	f.Add((&Value{Failed: []int{size}}).encode(more))
	f.Fuzz(func(t *testing.T, b []byte) {
		v, err := decodeValue(b, procs)
		if err != nil {
			return
		}
		if !bytes.Equal(v.encode(procs), b) || slices.ContainsFunc(slices.Concat(v.Acknowledged, v.Failed), func(p int) bool { return p >= size }) {
			t.Errorf("%x was read as %+v", b, v)
		}
	})
}

func TestBadFramesAreRefused(t *testing.T) {
	procs, _ := proc.NewTable(0, 4)
	w := &Watcher{Host: Host{Size: 4, Procs: procs}, partial: map[int][]byte{}}
	for name, h := range map[string]btl.Header{
		"an endless payload": {Aux: 1 << 30},
		"a missing start":    {Aux: 10, Arg: 5},
		"too much":           {Aux: 1},
	} {
		if _, whole, err := w.assemble(1, &h, []byte("ab")); whole || err == nil {
			t.Errorf("%s was taken", name)
		}
	}
	for _, h := range []btl.Header{{Op: opDied, Dest: 4}, {Op: opDied, Dest: -1}, {Op: opDied, Source: 4}, {Op: opDecide}, {Op: 99}} {
		if w.Router = (&routing.Router{Router: new(btl.Router)}); w.handle(1, &h, nil) == nil {
			t.Errorf("%+v was taken", h)
		}
	}
}
