package core_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/mpi"
)

// slowLauncher keeps back its answers about one rank.
type slowLauncher struct {
	rte.Client
	about    int
	asked    func()
	released <-chan struct{}
}

func (l slowLauncher) Get(proc modex.Proc, key string) ([]byte, bool, error) {
	if proc.Rank == l.about {
		l.asked()
		<-l.released
	}
	return l.Client.Get(proc, key)
}

func TestASlowLauncherStallsNoOtherCommunicator(t *testing.T) {
	const slow, quick, far = 1, 0, 2
	for name, caller := range map[string]int{"a call that is made": slow, "a call that is taken": far} {
		t.Run(name, func(t *testing.T) {
			asked, released := make(chan struct{}), make(chan struct{})
			var received atomic.Bool
			eachRank(t, 3, func(rank int, inJob mpi.Option) {
				s := must(mpi.Init(inJob, mpi.WithParam("btl", "self,tcp"), func(o *core.Options) {
					if rank == slow {
						o.Launcher = func(c rte.Client) rte.Client {
							return slowLauncher{c, far, sync.OnceFunc(func() { close(asked) }), released}
						}
					}
				}))
				var first sync.WaitGroup
				first.Go(func() {
					if other := slow + far - rank; rank == caller {
						check(t, s.World().Send(mpi.Buffer{}, other, 0))
					} else if rank != quick {
						check(t, errOf(s.World().Recv(mpi.Buffer{}, other, 0)))
						received.Store(true)
					}
				})
				if <-asked; rank != far {
					pair := must(s.World().CreateGroup(must(s.World().Group().Incl(quick, slow)), 0))
					wantSum(t, pair, 1)
				}
				if rank == slow {
					if received.Load() {
						t.Error("the message needed no answer")
					}
					close(released)
				}
				first.Wait()
				check(t, s.Finalize())
			})
		})
	}
}

func TestARankWithoutABTLIsNotTakenForDead(t *testing.T) {
	eachRank(t, 3, func(rank int, inJob mpi.Option) {
		var opened []*core.Instance
		list := map[bool]string{true: "self,shm,portals4", false: "self,shm,tcp"}[rank == 2]
		must(mpi.Init(inJob, watching(&opened), mpi.WithParam("btl", list), mpi.WithParam("topo_virtual_nodes", "3")))
		j := opened[0]
		if rank == 1 {
			j.Progress.Lock()
			wantError(t, j.Router.Link(2).Err(), "rank 2 does not use tcp")
			j.Progress.Unlock()
		}
		check(t, j.Fence())
		check(t, j.Abandon())
	})
}
