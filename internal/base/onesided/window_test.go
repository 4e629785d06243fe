package onesided_test

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// stranger is a third party's component. It sees every window first.
type stranger struct {
	module func(osc.Window) (osc.Module, error)
}

func (*stranger) Open(*osc.Host) error                      { return nil }
func (*stranger) Close() error                              { return nil }
func (s *stranger) Module(w osc.Window) (osc.Module, error) { return s.module(w) }

func withStranger(module func(osc.Window) (osc.Module, error)) mpi.Option {
	info := framework.Info{Name: "stranger", Priority: 200}
	return mpi.WithComponents(osc.Framework.Factory(info, func(*params.Scope) osc.Component { return &stranger{module} }))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tally serves fences and puts, and counts the puts.
type tally struct {
	osc.Module
	window osc.Window
	puts   int
}

func (m *tally) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	m.puts++
	return m.window.Put(origin, at, done)
}
func (m *tally) Fence(bool) error { return m.window.Barrier() }
func (m *tally) Close()           {}

func TestAThirdPartysModuleGetsSharedMemoryAndEveryAccess(t *testing.T) {
	var modules [2]*tally
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, mine, err := mpi.WinAllocate[int](world, 1, nil)
		must(t, err)
		must(t, cmp.Or(w.Fence(), w.Put(mpi.Slice([]int{7}), mpi.Target{Rank: 1 - world.Rank()}), w.Fence()))
		if puts := modules[world.Rank()].puts; mine[0] != 7 || puts != 1 {
			t.Errorf("got %d by %d puts, want 7 by 1", mine[0], puts)
		}
		must(t, w.Free())
	}, withStranger(func(w osc.Window) (osc.Module, error) {
		modules[w.Rank()] = &tally{window: w}
		return modules[w.Rank()], nil
	}))
}

func TestRanksNeverEndUpWithDifferentComponents(t *testing.T) {
	for words, answer := range map[string]error{"different osc components": framework.Decline("not me"), "out of paper": errors.New("out of paper")} {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			if _, err := mpi.WinCreateDynamic(world, nil); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("got the error %v, want %q", err, words)
			}
		}, withStranger(func(w osc.Window) (osc.Module, error) {
			if w.Rank() == 1 {
				return nil, answer
			}
			return &tally{window: w}, nil
		}))
	}
}

// onTwoNodes runs ranks 0 and 1 on one node and rank 2 on another, each in an
// epoch of LockAll. A rank that calls runtime.Goexit dies.
func onTwoNodes(t *testing.T, body func(world *mpi.Comm, win *mpi.Win, w *onesided.Window)) {
	world := inproc.NewWorld(make([]int, 3))
	var bodies, ranks sync.WaitGroup
	bodies.Add(3)
	for rank := range 3 {
		ranks.Go(func() {
			var w *onesided.Window
			session, err := mpi.Init(
				func(o *core.Options) { o.World, o.Rank = world, rank }, mpi.WithParam("topo_virtual_nodes", "2"),
				withStranger(func(seen osc.Window) (osc.Module, error) {
					w, _ = seen.(*onesided.Window)
					return nil, framework.Decline("it only looks")
				}))
			must(t, err)
			defer session.Finalize() //nolint:errcheck // it fails after the abort
			func() {
				defer bodies.Done()
				win, _, err := mpi.WinAllocate[int](session.World(), 2, nil)
				must(t, cmp.Or(err, win.LockAll(), win.Get(mpi.Ptr(new(int)), mpi.Target{}), win.Flush(0), session.World().Barrier()))
				body(session.World(), win, w)
			}()
			bodies.Wait()
			world.Abort(errors.New("the test is over"))
		})
	}
	ranks.Wait()
}

func TestRemoteAccumulationsWaitInOrderForALocalOne(t *testing.T) {
	shut, release := make(chan struct{}), make(chan struct{})
	onTwoNodes(t, func(world *mpi.Comm, win *mpi.Win, w *onesided.Window) {
		switch world.Rank() {
		case 1:
			defer onesided.Shut(w, 0)()
			close(shut)
			<-release
		case 2:
			<-shut
			got := make([]int, 2)
			must(t, cmp.Or(win.Accumulate(mpi.Slice([]int{3, 4}), mpi.Target{}, mpi.Replace), win.Accumulate(mpi.Slice([]int{5}), mpi.Target{}, mpi.Prod)))
			request := win.RgetAccumulate(mpi.Buffer{}, mpi.Slice(got), mpi.Target{}, mpi.NoOp)
			select {
			case <-request.Done():
				t.Error("an accumulation went through a shut gate")
			case <-time.After(30 * time.Millisecond):
			}
			close(release)
			if err := mpi.WaitAll(request); err != nil || !slices.Equal(got, []int{15, 4}) {
				t.Errorf("got %v, %v; want [15 4]", got, err)
			}
		}
	})
}

func TestADeathInTheMiddleOfAnAccumulation(t *testing.T) {
	for name, c := range map[string]struct {
		begin func(*onesided.Window)
		want  error
	}{
		"of many elements leaves them unusable": {func(w *onesided.Window) { onesided.Shut(w, 0) }, mpi.ErrProcFailed},
		"of one element harms nobody":           {func(w *onesided.Window) { onesided.Enter(w, 0) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			begun := make(chan struct{})
			onTwoNodes(t, func(world *mpi.Comm, win *mpi.Win, w *onesided.Window) {
				if world.Rank() == 1 {
					c.begin(w)
					close(begun)
					time.Sleep(30 * time.Millisecond)
					runtime.Goexit()
				}
				<-begun
				for _, operands := range [][]int{{1, 1}, {1}} {
					err := cmp.Or(win.Accumulate(mpi.Slice(operands), mpi.Target{}, mpi.Sum), win.Flush(0))
					if !errors.Is(err, c.want) || err != nil && !strings.Contains(err.Error(), "rank 1") {
						t.Errorf("rank %d got the error %v, want %v", world.Rank(), err, c.want)
					}
				}
			})
		})
	}
}

func TestTheTableOfPartsIsKeptOncePerNode(t *testing.T) {
	var tables [3]*osc.Part
	onTwoNodes(t, func(world *mpi.Comm, _ *mpi.Win, w *onesided.Window) {
		tables[world.Rank()] = onesided.TableOf(w)
		for rank := range 3 {
			if mapped := rank == world.Rank() || rank < 2 && world.Rank() < 2; w.Maps(rank) != mapped || w.Part(rank).Size != 16 {
				t.Errorf("rank %d sees %+v of rank %d, mapped: %v", world.Rank(), w.Part(rank), rank, w.Maps(rank))
			}
		}
	})
	if tables[0] != tables[1] || tables[0] == tables[2] {
		t.Errorf("the tables are at %p, %p and %p, but only the first two ranks share a node", tables[0], tables[1], tables[2])
	}
}

func TestAccessesAreCounted(t *testing.T) {
	onTwoNodes(t, func(_ *mpi.Comm, win *mpi.Win, w *onesided.Window) {
		at, one, two := mpi.Target{Rank: w.Rank()}, mpi.Slice([]int{1}), mpi.Slice([]int{1, 2})
		switch at.Rank {
		case 0:
			at.Rank = 2 // by messages, while rank 1 goes directly
		case 2:
			return
		}
		must(t, cmp.Or(win.Put(two, at), win.Flush(at.Rank), mpi.WaitAll(win.Rput(one, at)), win.Flush(at.Rank),
			win.Accumulate(one, at, mpi.Sum), win.Accumulate(two, at, mpi.Sum),
			win.GetAccumulate(two, mpi.Slice(make([]int, 2)), at, mpi.Sum), win.FetchAndOp(one, mpi.Ptr(new(int)), at, mpi.Sum),
			win.CompareAndSwap(one, one, mpi.Ptr(new(int)), at), win.Flush(at.Rank)))
		count := func(calls, bytes uint64) onesided.Count { return onesided.Count{Calls: calls, Bytes: bytes} }
		want := onesided.Counts{
			Put: count(2, 24), Get: count(1, 8), Accumulate: count(2, 24),
			GetAccumulate: count(1, 16), FetchAndOp: count(1, 8), CompareAndSwap: count(1, 8),
		}
		if got := onesided.CountsOf(w); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnAccessCrossesRegionsThatTouchOnlyInFlatMemory(t *testing.T) {
	for _, flat := range []bool{false, true} {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			w, err := mpi.WinCreateDynamic(world, nil)
			must(t, err)
			memory, address := make([]byte, 8), 0
			for _, region := range [][]byte{memory[7:], memory[4:6], memory[2:4], memory[:2]} {
				address, err = w.Attach(mpi.Slice(region))
				must(t, err)
			}
			must(t, cmp.Or(world.Bcast(mpi.Ptr(&address), 0), w.LockAll()))
			if world.Rank() == 1 {
				for n, fits := range map[int]bool{1: true, 2: flat, 5: flat, 6: false, 7: false} {
					err := cmp.Or(w.Put(mpi.Slice([]byte("abcdefg")[:n]), mpi.Target{Disp: address + 1}), w.Flush(0))
					if fits && err != nil || !fits && !errors.Is(err, mpi.ErrRMARange) {
						t.Errorf("flat %t: a Put of %d bytes gave %v", flat, n, err)
					}
				}
			}
			must(t, cmp.Or(w.UnlockAll(), w.Free()))
			if want := map[bool]string{false: "a", true: "abcde"}[flat]; world.Rank() == 0 && strings.Trim(string(memory), "\x00") != want {
				t.Errorf("flat %t: the memory holds %q, want %q", flat, memory, want)
			}
		}, withStranger(func(seen osc.Window) (osc.Module, error) {
			if w, ok := seen.(*onesided.Window); ok && flat {
				onesided.Flatten(w)
			}
			return nil, framework.Decline("it only looks")
		}))
	}
}

func TestABindingIsToldOfMappedMemoryOnlyUnderALock(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, _, err := mpi.WinAllocate[int32](world, 3, nil)
		must(t, err)
		other := 1 - world.Rank()
		want := func(rank int, mapped bool) {
			t.Helper()
			if memory, unit, ok := (mpi.Foreign{}).Mapped(w, rank); ok != mapped || ok && (len(memory) != 12 || unit != 4) {
				t.Errorf("rank %d has %d bytes in units of %d, mapped: %t", rank, len(memory), unit, ok)
			}
		}
		want(other, false)
		must(t, w.Lock(mpi.LockShared, other))
		want(other, true)
		want(world.Rank(), false)
		want(mpi.ProcNull, false)
		must(t, w.Unlock(other))
		want(other, false)
		must(t, w.Free())
	}, mpi.WithParam("mpi_check_buffers", "false"))
}
