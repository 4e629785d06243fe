package mpitest

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// trickle is a BTL between two ranks, and its endpoint. It has one small frame under way at a time.
type trickle struct {
	hosts *sync.Map
	takes func(offset uint64) time.Duration
	host  *btl.Host
	busy  bool
}

func (w *trickle) Open(host *btl.Host) error {
	w.host = host
	w.hosts.Store(host.Rank, host)
	return nil
}

func (*trickle) Close() error       { return nil }
func (*trickle) DelProcs([]int)     {}
func (*trickle) Limits() btl.Limits { return btl.Limits{Frame: btl.MinFrame} }

func (w *trickle) AddProcs(peers []int) []btl.Route {
	if peers[0] == w.host.Rank {
		return []btl.Route{{Err: fmt.Errorf("rank %d is this one", peers[0])}}
	}
	return []btl.Route{{Endpoint: w}}
}

func (w *trickle) Send(h *btl.Header, data datatype.Data) bool {
	if w.busy {
		return false
	}
	peer := 1 - w.host.Rank
	found, _ := w.hosts.Load(peer)
	to, header, payload := found.(*btl.Host), *h, make([]byte, data.Len())
	data.Pack(payload)
	deliver := func() { to.Progress.Post(func() { to.Deliver(w.host.Rank, &header, payload) }) }
	if len(payload) < btl.MinFrame {
		deliver()
		return true
	}
	w.busy = true
	time.AfterFunc(w.takes(h.Arg), func() {
		deliver()
		w.host.Progress.Post(func() {
			w.busy = false
			w.host.Ready(peer)
		})
	})
	return true
}

// slowTransfer returns what is logged while one message of 20 frames travels.
func slowTransfer(t *testing.T, takes func(offset uint64) time.Duration) (log string) {
	synctest.Test(t, func(t *testing.T) {
		var hosts sync.Map
		factory := btl.Framework.Factory(framework.Info{Name: "trickle"}, func(*params.Scope) btl.Component {
			return &trickle{hosts: &hosts, takes: takes}
		})
		o := &observer{recorder: recorder{TB: t}, logged: func(text string) { log += text }}
		Run(o, 2, func(t testing.TB, world *mpi.Comm) {
			var err error
			if data := mpi.Slice(make([]byte, 20*btl.MinFrame)); world.Rank() == 0 {
				err = world.Send(data, 1, 0)
			} else {
				_, err = world.Recv(data, 0, 0)
			}
			if err != nil {
				t.Error(err)
			}
		}, mpi.WithComponents(factory), mpi.WithParam("btl", "self,trickle"))
		log += strings.Join(o.errors, "\n")
	})
	return log
}

func TestALongTransferIsNoStall(t *testing.T) {
	wantText(t, slowTransfer(t, func(uint64) time.Duration { return 20 * time.Second }))
}

func TestATransferThatStopsIsAStall(t *testing.T) {
	log := slowTransfer(t, func(offset uint64) time.Duration {
		if offset == 10*btl.MinFrame {
			return time.Minute
		}
		return time.Second
	})
	for _, want := range []string{"30s with nothing moving", "rank 0: in Send of 5120 bytes to rank 1", "rank 1: in Recv from rank 0"} {
		if !strings.Contains(log, want) {
			t.Errorf("want %q in the log:\n%s", want, log)
		}
	}
}
