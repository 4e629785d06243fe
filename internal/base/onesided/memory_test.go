package onesided_test

import (
	"cmp"
	"errors"
	"testing"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// A Free that waits for nobody must not unmap what the transport is still sending from.
func TestForeignMemoryOutlastsTheTransfersOfARevokedWindow(t *testing.T) {
	const size = 16 << 20 // more than the sockets hold
	var raw mpi.Foreign
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c, err := world.Dup()
		must(t, err)
		w, err := raw.NewWin(c, osc.FlavorAllocate, osc.Part{Size: size, Unit: 1}, nil, nil, nil)
		must(t, err)
		own, _, err := raw.Query(w, c.Rank())
		must(t, cmp.Or(err, w.Fence(), w.Get(mpi.Slice(make([]byte, size)), mpi.Target{Rank: 1 - c.Rank()})))
		must(t, cmp.Or(world.Barrier(), c.Revoke()))
		if err := w.Free(); !errors.Is(err, mpi.ErrRevoked) {
			t.Errorf("Free gives %v", err)
		}
		own[size-1] = 1 // as a transport may
		must(t, world.Barrier())
	}, mpi.WithParam("btl", "tcp"))
}
