package mpi_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestADeadRankFailsTheCallsOfAFile(t *testing.T) {
	for _, settings := range []string{"io twophase", "io posix", "btl tcp", "topo_virtual_nodes 2"} {
		t.Run(settings, func(t *testing.T) {
			name, data := filepath.Join(t.TempDir(), "file"), mpi.Slice(make([]int, 1000))
			var bodies sync.WaitGroup
			bodies.Add(3)
			eachRank(t, 3, func(rank int, inJob mpi.Option) {
				var options core.Options
				inJob(&options)
				session := surely(mpi.Init(append(withParams(strings.Fields(settings)...), inJob)...))
				defer session.Finalize() //nolint:errcheck // it fails, since a rank has died
				func() {
					defer bodies.Done()
					f := surely(mpi.FileOpen(session.World(), name, creating, nil))
					must(t, errors.Join(f.SetView(dealt(datatype.Int, rank, 3), nil), second(f.WriteAll(data))))
					if meet(t, session.World()); rank == 1 {
						linger()
						runtime.Goexit()
					}
					for _, err := range []error{second(f.WriteAll(data)), waitFor(f.IwriteAll(data)), f.Close()} {
						if !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
							t.Errorf("rank %d got the error %v", rank, err)
						}
					}
				}()
				bodies.Wait()
				options.World.Abort(errors.New("the test is over"))
			})
		})
	}
}

func TestASessionsFileCallsWorkAfterWorldIsRevoked(t *testing.T) {
	name := filepath.Join(t.TempDir(), "checkpoint")
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		s, same := world.Session(), func(to, from []byte, _ *datatype.Type) error { copy(to, from); return nil }
		must(t, errors.Join(surely(mpi.FileOpen(s.Self(), name, creating, nil)).Close(), world.Revoke()))
		must(t, errors.Join(s.DeleteFile(name, nil), s.RegisterDatarep("same", mpi.Datarep{Size: (*datatype.Type).Size, Encode: same, Decode: same})))
	})
}
