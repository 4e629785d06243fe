package rdma_test

import (
	"bytes"
	"cmp"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// The contract is checked by osctest, and the semantics in the tests of package mpi.

// tap serves no window, and gets at a rank's lock.
type tap struct{ hosts *[2]*osc.Host }

func (t tap) Open(host *osc.Host) error {
	t.hosts[host.Rank] = host
	return nil
}

func (tap) Close() error                          { return nil }
func (tap) Module(osc.Window) (osc.Module, error) { return nil, framework.Decline("it only looks") }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// roundTrip puts data into rank 1's part, and gets it back.
func roundTrip(t testing.TB, win *mpi.Win, data []byte) {
	t.Helper()
	back, at := make([]byte, len(data)), mpi.Target{Rank: 1, Disp: 3}
	must(t, cmp.Or(win.Put(mpi.Slice(data), at), win.Flush(1), win.Get(mpi.Slice(back), at), win.Flush(1)))
	if !bytes.Equal(back, data) {
		t.Errorf("%d bytes came back changed", len(data))
	}
}

// underLock runs access on rank 0, and then checks that rank 1 holds what that returns.
func underLock(t *testing.T, access func(testing.TB, *mpi.Win) []byte, opts ...mpi.Option) {
	var last []byte
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		part := make([]byte, 6<<20)
		win, err := mpi.WinCreate(world, mpi.Slice(part), nil)
		must(t, err)
		if world.Rank() == 0 {
			must(t, win.Lock(mpi.LockExclusive, 1))
			roundTrip(t, win, []byte{1}) // so the lock and the key have come
			last = access(t, win)
			must(t, win.Unlock(1))
		}
		if must(t, win.Free()); world.Rank() == 1 && !bytes.Equal(part[3:][:len(last)], last) {
			t.Error("the target does not hold what was put")
		}
	}, opts...)
}

func TestAccessesNeedNoHelpFromTheTarget(t *testing.T) {
	for _, btl := range []string{"shm", "portals4"} {
		t.Run(btl, func(t *testing.T) { accessALockedTarget(t, mpi.WithParam("btl", btl)) })
	}
}

func accessALockedTarget(t *testing.T, opts ...mpi.Option) {
	var hosts [2]*osc.Host
	factory := osc.Framework.Factory(framework.Info{Name: "tap"}, func(*params.Scope) osc.Component { return tap{&hosts} })
	underLock(t, func(t testing.TB, win *mpi.Win) (data []byte) {
		hosts[1].Progress.Lock() // it serves no frame meanwhile
		defer hosts[1].Progress.Unlock()
		for i, size := range []int{8, 4096, 5 << 20} {
			data = bytes.Repeat([]byte{byte(i), 7}, size/2)
			roundTrip(t, win, data)
		}
		return data
	}, append(opts, mpi.WithComponents(factory))...)
}

func TestMessagesServeWhereThereIsNoRemoteMemory(t *testing.T) {
	for name, value := range map[string]string{"btl": "tcp", "btl_shm_remote_memory": "false"} {
		underLock(t, func(t testing.TB, win *mpi.Win) []byte {
			data := bytes.Repeat([]byte{5, 7}, 1<<20)
			roundTrip(t, win, data)
			return data
		}, mpi.WithParam("osc", "rdma"), mpi.WithParam(name, value))
	}
}
