package mpi_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

var onLoopback = mpi.WithParam("btl_tcp_if_include", "127.0.0.0/8")

// apart is a job that shares no launcher with the others of its test.
type apart struct {
	ranks    int
	settings []string
	body     func(world *mpi.Comm)
}

func runApart(t *testing.T, jobs ...apart) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	var all sync.WaitGroup
	for _, job := range jobs {
		all.Go(func() { job.run(t) })
	}
	all.Wait()
}

func (job apart) run(t *testing.T) {
	world := inproc.NewWorld(make([]int, job.ranks))
	var all sync.WaitGroup
	for rank := range job.ranks {
		all.Go(func() {
			inJob := func(o *core.Options) { o.World, o.Rank, o.Logs = world, rank, t.Output() }
			s := surely(mpi.Init(append(withParams(job.settings...), onLoopback, inJob)...))
			defer s.Finalize() //nolint:errcheck // if a check has ended this goroutine
			job.body(s.World())
			if err := s.Finalize(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

// noticeBoard carries the name of a port from one job to another.
type noticeBoard chan string

func (b noticeBoard) accept(t *testing.T, c *mpi.Comm) (*mpi.Comm, error) {
	port, root := "", c.Size()-1
	if c.Rank() == root {
		port = surely(c.Session().OpenPort(nil))
		b <- port
	}
	return c.Accept(t.Context(), port, root)
}

func (b noticeBoard) connect(t *testing.T, c *mpi.Comm) (*mpi.Comm, error) {
	port := ""
	if c.Rank() == 0 {
		port = <-b + "\r\n" // as from a file
	}
	return c.Connect(t.Context(), port, 0)
}

// joined runs body on a job of 2 ranks and, with high set, on one of 3.
func joined(t *testing.T, settings []string, body func(world, inter *mpi.Comm, high bool)) {
	board := make(noticeBoard)
	runApart(t,
		apart{2, settings, func(world *mpi.Comm) { body(world, surely(board.accept(t, world)), false) }},
		apart{3, settings, func(world *mpi.Comm) { body(world, surely(board.connect(t, world)), true) }})
}

// wantText compares two values by how they print.
func wantText(t testing.TB, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestJoinedJobsHaveAllThatOneHas(t *testing.T) {
	for name, settings := range map[string][]string{
		"plain": nil, "checked": {"mpi_check_collectives", "true"}, "nodes": {"topo_virtual_nodes", "2"},
		"recovering": recovery, "monitored": {"pml_monitoring_enable", "1", "pml_monitoring_enable_output", "none"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			joined(t, settings, func(world, inter *mpi.Comm, high bool) {
				if world.Rank() == 0 { // as within a job, a short send does not wait for its receive
					must(t, inter.Send(mpi.Ptr(new(1)), 0, 0))
					surely(inter.Recv(mpi.Ptr(new(0)), 0, 0))
				}
				wantText(t, "the remote ranks", surely(mpi.AllgatherValue(inter, world.Rank())), pick(high, "[0 1 2]", "[0 1]"))
				wantText(t, "Agree", surely(inter.Agree(pick(high, 5, 6))), pick(high, 6, 5))
				all := surely(inter.Merge(high))
				wantText(t, "the merged rank", all.Rank(), world.Rank()+pick(high, 0, 2))

				next, previous, got := (all.Rank()+1)%5, (all.Rank()+4)%5, make([]byte, 1<<20)
				surely(all.Sendrecv(mpi.Slice(noise(all.Rank(), len(got))), next, 0, mpi.Slice(got), mpi.AnySource, 0))
				wantText(t, "the long message is right", slices.Equal(got, noise(previous, len(got))), true)
				for _, n := range []int{1, 1 << 15} {
					sums := slices.Repeat([]int{all.Rank()}, n)
					must(t, all.Allreduce(mpi.InPlace, mpi.Slice(sums), mpi.Sum))
					wantText(t, "the sums", slices.Compact(sums), "[10]")
				}

				w, part, err := mpi.WinAllocate[int](all, 1, nil)
				must(t, errors.Join(err, w.Lock(mpi.LockExclusive, next), w.Put(mpi.Ptr(&next), mpi.Target{Rank: next}), w.Unlock(next), all.Barrier(), w.Fence()))
				wantText(t, "the window", part[0], all.Rank())
				must(t, w.Free())

				f := surely(mpi.FileOpen(all, path, mpi.ModeCreate|mpi.ModeReadWrite, nil))
				mine, text := []byte{'a' + byte(all.Rank())}, make([]byte, 5)
				must(t, errors.Join(second(f.WriteAtAll(mpi.Slice(mine), all.Rank())), f.Sync(), all.Barrier(), f.Sync()))
				must(t, errors.Join(second(f.ReadAtAll(mpi.Slice(text), 0)), f.Close()))
				wantText(t, "the file", string(text), "abcde")

				shared, sharedInJob := surely(all.SplitType(mpi.TypeShared, 0, nil)), surely(world.SplitType(mpi.TypeShared, 0, nil))
				wantText(t, "the ranks that share memory", shared.Compare(sharedInJob), mpi.Congruent)

				half := surely(all.Split(all.Rank()%2, 0)) // each has ranks of both jobs
				halves := surely(half.IntercommCreate(0, all, 1-all.Rank()%2, 0))
				wantText(t, "the other half", surely(mpi.AllgatherValue(halves, all.Rank())), pick(all.Rank()%2 == 1, "[1 3]", "[0 2 4]"))
				again := surely(world.Session().CommFromGroup(all.Group(), "again"))
				wantText(t, "a communicator from the group", surely(mpi.AllreduceOne(again, 1, mpi.Sum)), 5)
				must(t, all.Threads(2, func(tc *mpi.Comm) error {
					wantText(t, "the goroutines", surely(mpi.AllreduceOne(tc, 1, mpi.Sum)), 10)
					return nil
				}))
			})
		})
	}
}

func TestIntercommCreateIntroducesJobsThatHaveNeverMet(t *testing.T) {
	ab, bc := make(noticeBoard), make(noticeBoard)
	check := func(c, peer *mpi.Comm, leader int, name, want string) {
		inter := surely(c.IntercommCreate(0, peer, leader, 7))
		wantText(t, "the other group", surely(mpi.AllgatherValue(inter, name)), want)
	}
	runApart(t,
		apart{2, nil, func(a *mpi.Comm) { check(surely(surely(ab.connect(t, a)).Merge(true)), nil, 0, "a", "[c c]") }},
		apart{1, nil, func(b *mpi.Comm) {
			withA := surely(surely(ab.accept(t, b)).Merge(false))
			check(withA, surely(bc.accept(t, b)), 0, "b", "[c c]")
		}},
		apart{2, nil, func(c *mpi.Comm) { check(c, surely(bc.connect(t, c)), 0, "c", "[b a a]") }})
}

// The first job takes its ranks for those of two hosts, but all four are on this machine.
func TestJoinedJobsDivideTheCPUsOfOneMachine(t *testing.T) {
	board, want := make(noticeBoard), 0
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		if n := surely(world.CPUs()); world.Rank() == 0 {
			want = n
		}
	})
	check := func(inter *mpi.Comm) { wantText(t, "CPUs", surely(inter.CPUs()), want) }
	var other sync.WaitGroup
	other.Go(func() { apart{2, nil, func(world *mpi.Comm) { check(surely(board.connect(t, world))) }}.run(t) })
	mpitest.Run(t, 2, func(_ testing.TB, world *mpi.Comm) { check(surely(board.accept(t, world))) },
		onLoopback, mpi.WithParam("mpi_check", "false"), func(o *core.Options) { o.Hosts = []int{0, 1} })
	other.Wait()
}

func TestRanksOfOneJobConnect(t *testing.T) {
	board := make(noticeBoard)
	mpitest.Run(t, 3, func(_ testing.TB, world *mpi.Comm) {
		half := surely(world.Split(world.Rank()%2, 0))
		inter := surely(pick(world.Rank() == 1, board.accept, board.connect)(t, half))
		wantText(t, "the other half", surely(mpi.AllgatherValue(inter, world.Rank())), pick(world.Rank() == 1, "[1]", "[0 2]"))
		must(t, inter.Disconnect(t.Context()))
	}, onLoopback)
}

func TestADeathOrARevocationReachesTheOtherJob(t *testing.T) {
	joined(t, recovery, func(world, inter *mpi.Comm, high bool) {
		revoked := surely(inter.Dup())
		if surely(inter.Agree(1)); high && world.Rank() == 1 {
			must(t, revoked.Revoke())
		}
		wantClass(t, second(revoked.Recv(mpi.Buffer{}, 0, 0)), mpi.ErrRevoked)
		if surely(inter.Agree(1)); high && world.Rank() == 2 { // the partner of no rank of the other job
			die(world)
			return
		}
		if !high {
			wantFailure(t, "AnySource", second(inter.Recv(mpi.Buffer{}, mpi.AnySource, 0)), "rank 2 of job")
			wantText(t, "the dead", inter.Failed(), "[2]")
		}
		wantText(t, "the survivors", surely(mpi.AllreduceOne(surely(surely(inter.Shrink()).Merge(high)), 1, mpi.Sum)), 4)
	})
}

func TestAfterDisconnectAJobEndsOrDiesAlone(t *testing.T) {
	for _, dies := range []bool{false, true} {
		board, parted, gone := make(noticeBoard), make(chan struct{}), make(chan struct{})
		runApart(t, apart{2, nil, func(world *mpi.Comm) {
			inter, got := surely(board.accept(t, world)), make([]byte, 1<<20)
			pending := inter.Irecv(mpi.Slice(got), 0, 0)
			must(t, inter.Disconnect(t.Context()))
			if _, done, err := pending.Test(); !done || err != nil || !slices.Equal(got, noise(1, len(got))) {
				t.Errorf("Disconnect has not waited for a receive: %v", err)
			}
			wantClass(t, inter.Send(mpi.Buffer{}, 0, 0), mpi.ErrComm)
			parted <- struct{}{}
			<-gone
			wantText(t, "the sum", surely(mpi.AllreduceOne(world, 1, mpi.Sum)), 2)
		}}, apart{1, nil, func(world *mpi.Comm) {
			inter := surely(board.connect(t, world))
			for rank := range 2 {
				must(t, inter.Bsend(mpi.Slice(noise(1, 1<<20)), rank, 0))
			}
			must(t, inter.Disconnect(t.Context()))
			<-parted
			if <-parted; dies {
				die(world)
			} else {
				must(t, world.Session().Finalize())
			}
			close(gone)
		}})
	}
}

func TestThreadsKeepsNoJobFromEndingAlone(t *testing.T) {
	gone := make(chan struct{})
	var finalized sync.Once
	joined(t, nil, func(world, inter *mpi.Comm, high bool) {
		all := surely(inter.Merge(high))
		must(t, errors.Join(all.Threads(1, (*mpi.Comm).Barrier), all.Free(), inter.Disconnect(t.Context())))
		if high {
			must(t, world.Session().Finalize())
			finalized.Do(func() { close(gone) })
			return
		}
		select {
		case <-gone:
		case <-time.After(20 * time.Second):
			t.Error("after Disconnect, the other job's Finalize waits for this one")
		}
	})
}

func TestAWaitAtAPortEndsOnAllRanks(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		s := world.Session()
		port := surely(mpi.BcastValue(world, surely(s.OpenPort(nil)), 0))
		soon := func() context.Context {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			t.Cleanup(cancel)
			return ctx
		}
		for _, err := range []error{second(world.Accept(soon(), port, 0)), second(world.Connect(soon(), port, 0))} {
			if wantClass(t, err, mpi.ErrPort); world.Rank() == 0 && !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%v does not wrap the context's error", err)
			}
		}

		// The call that has given up is passed over.
		inter := surely(pick(world.Rank() == 1, s.Self().Accept, s.Self().Connect)(t.Context(), port, 0))
		must(t, inter.Disconnect(t.Context()))

		revoked := surely(world.Dup())
		revoked.RevokeOn(soon())
		wantClass(t, second(revoked.Accept(t.Context(), port, 0)), mpi.ErrRevoked)

		if world.Rank() == 0 {
			time.AfterFunc(50*time.Millisecond, func() { _ = s.ClosePort(port) })
		}
		wantClass(t, second(world.Connect(t.Context(), port, 1)), mpi.ErrPort)
		wantClass(t, second(world.Accept(t.Context(), port, 0)), mpi.ErrPort)
		wantClass(t, s.ClosePort(port), mpi.ErrPort)
	}, onLoopback)
}

func TestOnlyTheWholeNameOpensAPort(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		port := surely(world.Session().OpenPort(nil))
		waiting := make(chan error)
		go func() { waiting <- second(world.Session().Self().Accept(t.Context(), port, 0)) }()
		const inSecret = len("ompi-go:") + 3
		wrong := port[:inSecret] + pick(port[inSecret] == 'A', "A", "B") + port[inSecret+1:]
		for _, name := range []string{wrong, "", "port", port[:20], port + strings.Repeat("A", 1000)} {
			err := second(world.Connect(t.Context(), name, 0))
			if wantClass(t, err, mpi.ErrPort); strings.Contains(err.Error(), port[inSecret+1:inSecret+9]) {
				t.Errorf("%v gives the secret away", err)
			}
		}
		must(t, world.Session().Finalize())
		if err := <-waiting; !errors.Is(err, mpi.ErrSession) && !errors.Is(err, mpi.ErrPort) {
			t.Errorf("Accept ended with %v", err)
		}
	}, onLoopback)
}

func TestJobsThatCannotJoinAreToldWhy(t *testing.T) {
	board := make(noticeBoard)
	refused := func(meet func(*testing.T, *mpi.Comm) (*mpi.Comm, error)) func(*mpi.Comm) {
		return func(world *mpi.Comm) {
			err := second(meet(t, world))
			wantClass(t, err, mpi.ErrNotSame)
			wantWords(t, err, "mpi_ft_enable")
			must(t, world.Barrier())
		}
	}
	runApart(t, apart{2, recovery, refused(board.accept)}, apart{2, nil, refused(board.connect)})
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantWords(t, second(world.Session().OpenPort(nil)), "no BTL reaches other jobs")
	}, mpi.WithParam("btl", "self,shm"))
}

func TestJoinLeavesTheConnectionClean(t *testing.T) {
	a, b := net.Pipe()
	side := func(conn net.Conn, own, other string) apart {
		return apart{1, nil, func(world *mpi.Comm) {
			inter := surely(world.Session().Join(t.Context(), conn))
			wantText(t, "the other side", surely(mpi.AllgatherValue(inter, own))[0], other)
			if own == "a" {
				surely(io.WriteString(conn, "more"))
				must(t, conn.Close())
			} else {
				wantText(t, "the rest", string(surely(io.ReadAll(conn))), "more")
			}
			wantWords(t, second(world.Session().Join(t.Context(), conn)), "the other side has ended")
		}}
	}
	runApart(t, side(a, "a", "b"), side(b, "b", "a"))
}

func TestPublishedNames(t *testing.T) {
	service := "a service\n" + rand.Text()
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		s := world.Session()
		wantClass(t, second(s.LookupName(service)), mpi.ErrName)
		wantClass(t, s.UnpublishName(service), mpi.ErrService)
		wantClass(t, s.PublishName("", "port"), mpi.ErrArg)
		wantClass(t, s.PublishName(service, ""), mpi.ErrPort)
		must(t, s.PublishName(service, "first"))
		wantClass(t, s.PublishName(service, "second"), mpi.ErrService)
		wantText(t, "the port", surely(s.LookupName(service)), "first")
		must(t, s.UnpublishName(service))
		wantClass(t, second(s.LookupName(service)), mpi.ErrName)
		must(t, s.PublishName(service, "third"))
	})
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantClass(t, second(world.Session().LookupName(service)), mpi.ErrName) // it has ended with its job
	})
}

func TestNamesInAFolder(t *testing.T) {
	dir, service := filepath.Join(t.TempDir(), "names"), "../"+rand.Text()
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		s := world.Session()
		must(t, s.PublishName(service, "port"))
		path := surely(filepath.Glob(filepath.Join(dir, "*")))[0]
		wantText(t, "the file's mode", surely(os.Stat(path)).Mode(), "-rw-------")
		must(t, s.UnpublishName(service))
		wantClass(t, second(s.LookupName(service)), mpi.ErrName)

		must(t, os.WriteFile(path, []byte("elsewhere"), 0o600)) // as by a job on another host, which has been killed
		wantText(t, "the port", surely(s.LookupName(service)), "elsewhere")
		must(t, s.PublishName(service, "here"))
		wantText(t, "the file", string(surely(os.ReadFile(path))), "here")
	}, mpi.WithParam("mpi_name_dir", dir))
	wantText(t, "what is left", surely(os.ReadDir(dir)), "[]")
}

func TestBadArgumentsToSpawnAndConnect(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		for class, programs := range map[error][]mpi.Program{
			mpi.ErrArg:       {{Ranks: 1}, {Command: "x"}, {Command: "x", Ranks: 1, Env: []string{"A"}}, {Command: "x", Ranks: 1, Args: []string{"\x00"}}},
			mpi.ErrInfoValue: {{Command: "x", Ranks: 1, Info: mpi.Info{"soft": "1:"}}, {Command: "x", Ranks: 1, Info: mpi.Info{"appnum": "-1"}}},
		} {
			for _, p := range programs {
				wantClass(t, second(world.Session().Self().Spawn(t.Context(), 0, p)), class)
			}
		}
		wantClass(t, second(world.SpawnMultiple(t.Context(), 1, nil)), mpi.ErrArg)
		wantClass(t, second(world.Accept(nil, "", 0)), mpi.ErrArg) //nolint:staticcheck // the mistake is the point
		wantClass(t, second(world.Connect(t.Context(), "", 2)), mpi.ErrRoot)
		wantClass(t, second((*mpi.Comm)(nil).Spawn(t.Context(), 0, mpi.Program{})), mpi.ErrComm)
		wantClass(t, second(world.Session().Join(t.Context(), nil)), mpi.ErrArg)
		wantClass(t, world.Disconnect(t.Context()), mpi.ErrComm)
		wantClass(t, second((*mpi.Session)(nil).OpenPort(nil)), mpi.ErrSession)
	})
}

// The process table never forgets an index, so a job that has come and gone leaves a few words.
func TestJobsThatComeAndGoLeaveLittle(t *testing.T) {
	const periods, rounds, bytesForAJob = 4, 30, 1024
	board := make(noticeBoard)
	heap := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	client := apart{2, nil, func(world *mpi.Comm) { must(t, surely(board.connect(t, world)).Disconnect(t.Context())) }}
	runApart(t, apart{1, nil, func(world *mpi.Comm) {
		port, before, growths := surely(world.Session().OpenPort(nil)), heap(), []int{}
		for round := 1; round <= periods*rounds; round++ {
			var job sync.WaitGroup
			job.Go(func() { client.run(t) })
			board <- port
			must(t, surely(world.Accept(t.Context(), port, 0)).Disconnect(t.Context()))
			if job.Wait(); round%rounds == 0 {
				now := heap()
				growths, before = append(growths, (now-before)/rounds), now
			}
		}
		if slices.Min(growths) > bytesForAJob { // pools grow in some periods, and a leak in all
			t.Errorf("in each period a job has left %v bytes", growths)
		}
	}})
}
