package core_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
)

// watching is an option that notes each instance that is opened.
func watching(opened *[]*core.Instance) mpi.Option {
	return func(o *core.Options) { o.Started = func(j *core.Instance) { *opened = append(*opened, j) } }
}

func window(s *mpi.Session) *mpi.Win {
	w, _, err := mpi.WinAllocate[int](s.World(), 1, nil)
	return must(w, err)
}

func TestTwoSessionsShareAnInstanceAndNoMessage(t *testing.T) {
	onEachBTL(t, func(t *testing.T, btl mpi.Option) {
		eachRank(t, 2, func(rank int, inJob mpi.Option) {
			var opened []*core.Instance
			sessions := []*mpi.Session{must(mpi.Init(inJob, btl, watching(&opened))), must(mpi.Init(inJob, btl, watching(&opened)))}
			if len(opened) != 1 {
				t.Errorf("%d instances were opened", len(opened))
			}
			var comms []*mpi.Comm
			for _, s := range sessions {
				comms = append(comms, s.World(), s.Self(), must(s.World().Dup()))
			}
			for i, c := range comms {
				check(t, c.Bsend(mpi.Ptr(&i), c.Size()-1-c.Rank(), 0))
			}
			for i, c := range slices.Backward(comms) {
				var got int
				if _, err := c.Recv(mpi.Ptr(&got), mpi.AnySource, mpi.AnyTag); err != nil || got != i {
					t.Errorf("communicator %d got the message of %d, %v", i, got, err)
				}
			}
			var both sync.WaitGroup
			for i, s := range sessions {
				both.Go(func() { wantSum(t, s.World(), i+1) })
			}
			both.Wait()

			check(t, sessions[1].World().Barrier())
			check(t, sessions[0].World().Revoke())
			wantSum(t, sessions[1].World(), 3)
			check(t, sessions[rank].Finalize()) // the ranks differ in which is the last
			check(t, sessions[1-rank].Finalize())
		})
	})
}

func TestASessionEndsWithoutTheOther(t *testing.T) {
	onEachBTL(t, func(t *testing.T, btl mpi.Option) {
		eachRank(t, 2, func(rank int, inJob mpi.Option) {
			var opened []*core.Instance
			first, second := must(mpi.Init(inJob, btl, watching(&opened))), must(mpi.Init(inJob))
			ended, kept := window(first), window(second)
			long := make([]byte, 1<<20)
			if rank == 0 {
				long[len(long)-1] = 7
				check(t, first.World().Bsend(mpi.Slice(long), 1, 0))
				pending := first.World().Irecv(mpi.Buffer{}, 1, 0)
				check(t, first.Finalize())
				if err := errOf(pending.Wait()); !errors.Is(err, mpi.ErrSession) {
					t.Errorf("the pending receive ended with %v", err)
				}
			}
			wantSum(t, second.World(), 1)
			if rank == 1 {
				if _, err := first.World().Recv(mpi.Slice(long), 0, 0); err != nil || long[len(long)-1] != 7 {
					t.Errorf("the send of a session that has ended brought %d, %v", long[len(long)-1], err)
				}
				check(t, first.Finalize())
			}
			wantError(t, first.World().Barrier(), "finalized")
			wantError(t, ended.Fence(), "finalized")
			check(t, kept.Fence())
			check(t, kept.Free())

			for range 50 {
				s := must(mpi.Init(inJob))
				wantSum(t, s.World(), 2)
				check(t, s.Finalize())
			}
			j := opened[0]
			j.Progress.Lock()
			if n := len(j.Sessions()); n != 1 {
				t.Errorf("the instance holds on to %d sessions", n)
			}
			j.Progress.Unlock()
			check(t, second.Finalize())
		})
	})
}

func TestAnInstanceOpensAgain(t *testing.T) {
	eachRank(t, 3, func(_ int, inJob mpi.Option) { openInTurn(t, inJob) })
}

func TestAnInstanceOpensAgainUnderALauncher(t *testing.T) {
	const asRank = "OMPI_GO_TEST_RANK"
	if os.Getenv(asRank) == "" {
		e2e.Command(t, e2e.Build(t, "./cmd/mpirun-go"), "-n", "3", os.Args[0], "-test.run", t.Name()).Setenv(asRank + "=1").Run().OK()
		return
	}
	process := new(core.Process)
	openInTurn(t, func(o *core.Options) { o.Process = process })
	check(t, process.Close())
}

func openInTurn(t *testing.T, inJob mpi.Option) {
	var opened []*core.Instance
	for i, btl := range []string{"tcp", "shm", "shm", "tcp"} {
		s := must(mpi.Init(inJob, mpi.WithParam("btl", "self,"+btl), watching(&opened)))
		wantSum(t, s.World(), i)
		j := opened[i]
		j.Progress.Lock()
		if chosen, _ := j.Router.Choice((j.Rank + 1) % j.Size); chosen != btl {
			t.Errorf("opening %d uses %s, not %s", i, chosen, btl)
		}
		j.Progress.Unlock()
		check(t, s.Finalize())
		wantError(t, s.World().Barrier(), "finalized")
	}
}

func TestAnOpenInstanceRefusesWhatItCannotDo(t *testing.T) {
	eachRank(t, 1, func(_ int, inJob mpi.Option) {
		var o core.Options
		inJob(&o)
		s := must(mpi.Init(inJob))
		wantError(t, errOf(mpi.Init(inJob, mpi.WithParam("btl", "self"))), "btl = self comes too late")
		wantError(t, o.Process.Close(), "have not been finalized")
		wantSum(t, s.World(), 1)
		check(t, s.Finalize())
		check(t, o.Process.Close())
		wantError(t, errOf(mpi.Init(inJob)), "join only once")
	})
}

func TestAPanicEndsAllSessionsAndAllHearOfIt(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		first, second := must(mpi.Init(inJob)), must(mpi.Init(inJob))
		pending := second.World().Irecv(mpi.Buffer{}, mpi.AnySource, 0)
		check(t, first.World().Barrier())
		if rank == 0 {
			wantError(t, errOf(pending.Wait()), "rank 1 is gone")
			third := must(mpi.Init(inJob))
			if failed := fmt.Sprint(first.World().Failed(), third.World().Failed()); failed != "[1] [1]" {
				t.Errorf("they know of the deaths %s", failed)
			}
			wantError(t, errors.Join(first.Finalize(), second.Finalize(), third.Finalize()), "rank 1 is gone")
			return
		}
		func() {
			defer func() { _ = recover() }()
			defer first.Finalize() //nolint:errcheck // the point is that it returns
			panic("a bug")
		}()
		wantError(t, errOf(pending.Wait()), "finalized")
		wantError(t, second.Finalize(), "out of the job")
	})
}

func TestAReportCoversAllSessions(t *testing.T) {
	eachRank(t, 1, func(_ int, inJob mpi.Option) {
		var opened []*core.Instance
		sessions := []*mpi.Session{must(mpi.Init(inJob, watching(&opened))), must(mpi.Init(inJob))}
		var pending []mpi.Request
		for tag, s := range sessions {
			pending = append(pending, s.World().Irecv(mpi.Buffer{}, 0, tag))
		}
		if got := fmt.Sprint(opened[0].Inspect().Pending); !strings.Contains(got, "tag 0") || !strings.Contains(got, "tag 1") {
			t.Errorf("pending are %s", got)
		}
		for tag, s := range sessions {
			check(t, errors.Join(s.World().Send(mpi.Buffer{}, 0, tag), errOf(pending[tag].Wait()), s.Finalize()))
		}
	})
}
