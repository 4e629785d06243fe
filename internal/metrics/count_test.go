package metrics_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpiprom"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

func bytes(n int) mpi.Buffer { return mpi.Slice(make([]byte, n)) }

func TestProtocols(t *testing.T) {
	const flood, long = 2000, 1 << 20 // so many that some have to queue
	var sessions [2]*mpi.Session
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		sessions[world.Rank()] = world.Session()
		if world.Rank() == 1 {
			buffer := bytes(long)
			for range flood + 2 {
				_, err := world.Recv(buffer, 0, 0)
				check(t, err)
			}
			return
		}
		requests := []mpi.Request{world.Isend(bytes(long), 1, 0), world.Issend(bytes(4), 1, 0)}
		for range flood {
			requests = append(requests, world.Isend(bytes(1000), 1, 0))
		}
		check(t, mpi.WaitAll(requests...))
		p := gather(t, world.Session())
		p.expect(t, flood, "ompi_pml_sent_messages_total", "btl=shm", "protocol=eager")
		p.expect(t, 2, "ompi_pml_sent_messages_total", "btl=shm", "protocol=rendezvous")
		p.expect(t, flood*1000+long+4, "ompi_btl_sent_bytes_total", "btl=shm")
		p.expect(t, 1, "ompi_component_selected", "framework=btl", "component=shm")
		p.expect(t, 0, "ompi_component_selected", "framework=btl", "component=tcp")
		p.expect(t, 1, "ompi_component_selected", "framework=pml")
	})
	p := gather(t, sessions[:]...) // two in one registry, and after Finalize
	p.expect(t, flood*1000, "ompi_pml_sent_bytes_total", "rank=0", "protocol=eager")
	p.expect(t, long+4, "ompi_pml_sent_bytes_total", "rank=0", "protocol=rendezvous")
	for _, frames := range []float64{p.sum("ompi_btl_sent_frames_total", "rank=0"), p.sum("ompi_btl_received_frames_total", "rank=1")} {
		if frames <= flood+2 {
			t.Errorf("%v frames are too few", frames)
		}
	}
}

func TestQueuesAndAWaitThatGoesOn(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		receive := world.Irecv(bytes(1), 0, 1)
		sends := []mpi.Request{world.Issend(bytes(1), 0, 2), world.Issend(bytes(1), 0, 2), world.Isend(bytes(1), 0, 2)}
		gather(t, world.Session()).expect(t, 0, "ompi_wait_seconds_total")
		start, done := time.Now(), make(chan error)
		go func() { done <- mpi.WaitAll(receive) }()
		var p page
		e2e.Eventually(t, "the wait shows", func() bool {
			p = gather(t, world.Session())
			return p.sum("ompi_wait_seconds_total") > 0.05
		})
		p.expect(t, 2, "ompi_pml_pending_sends")
		p.expect(t, 1, "ompi_pml_pending_receives")
		p.expect(t, 3, "ompi_pml_unexpected_messages")
		check(t, errors.Join(world.Send(bytes(1), 0, 1), <-done))
		waited := gather(t, world.Session()).sum("ompi_wait_seconds_total")
		if elapsed := time.Since(start).Seconds(); waited > elapsed {
			t.Errorf("it waited %v s of %v s", waited, elapsed)
		}
		if later := gather(t, world.Session()).sum("ompi_wait_seconds_total"); later != waited {
			t.Errorf("with nobody waiting, %v s became %v s", waited, later)
		}
		for range sends {
			_, err := world.Recv(bytes(1), 0, 2)
			check(t, err)
		}
		check(t, mpi.WaitAll(sends...))
	})
}

// valve is a BTL for a job of one that takes no frame until it is opened, and then drops them.
type valve struct {
	host *btl.Host
	open bool
}

func (v *valve) Open(host *btl.Host) error            { v.host = host; return nil }
func (v *valve) AddProcs([]int) []btl.Route           { return []btl.Route{{Endpoint: v}} }
func (v *valve) Send(*btl.Header, datatype.Data) bool { return v.open }
func (*valve) Limits() btl.Limits                     { return btl.Limits{Eager: 256, Frame: 256} }
func (*valve) DelProcs([]int)                         {}
func (*valve) Close() error                           { return nil }

func TestAStrangersBTLIsCountedWithItsQueue(t *testing.T) {
	v := new(valve)
	factory := btl.Framework.Factory(framework.Info{Name: "valve", Priority: 70000}, func(*params.Scope) btl.Component { return v })
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		sends := []mpi.Request{world.Isend(bytes(5), 0, 0), world.Isend(bytes(7), 0, 0)}
		p := gather(t, world.Session())
		p.expect(t, 2, "ompi_btl_queued_transfers", "btl=valve")
		p.expect(t, 0, "ompi_btl_sent_frames_total")

		v.host.Progress.Post(func() { v.open = true; v.host.Ready(0) })
		check(t, mpi.WaitAll(sends...))
		p = gather(t, world.Session())
		p.expect(t, 0, "ompi_btl_queued_transfers")
		p.expect(t, 2, "ompi_btl_sent_frames_total", "btl=valve")
		p.expect(t, 12, "ompi_btl_sent_bytes_total", "btl=valve")
	}, mpi.WithParam("mpi_check_types", "false"), mpi.WithComponents(factory))
}

func TestEachCollectiveCountsOnce(t *testing.T) {
	for component, opts := range map[string][]mpi.Option{
		"shm":   {mpi.WithParam("coll_shm_warmup_calls", "0")},
		"han":   {mpi.WithParam("topo_virtual_nodes", "2"), mpi.WithParam("btl_tcp_if_include", "127.0.0.0/8")},
		"tuned": {mpi.WithParam("coll_tuned_bcast_algorithm", "chain")}, // shm hands these first calls on
	} {
		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
			for range 3 {
				check(t, world.Bcast(bytes(8), 0))
			}
			check(t, mpi.WaitAll(world.Ibarrier()))
			p := gather(t, world.Session())
			p.expect(t, 4, "ompi_coll_operations_total")
			p.expect(t, 3, "ompi_coll_operations_total", "operation=bcast", "component="+component)
			p.expect(t, 1, "ompi_component_selected", "framework=coll", "component="+component)
			if component == "tuned" {
				p.expect(t, 3, "ompi_coll_operations_total", "algorithm=chain")
			}
		}, opts...)
	}
}

func TestOneSidedOperations(t *testing.T) {
	for _, component := range []string{"shm", "am"} {
		mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
			win, _, err := mpi.WinAllocate[int64](world, 4, nil)
			check(t, err)
			at := mpi.Target{Rank: 1 - world.Rank()}
			longs := func(n int) mpi.Buffer { return mpi.Slice(make([]int64, n)) }
			check(t, errors.Join(win.Fence(), win.Put(longs(4), at), win.Fence(), win.Put(longs(1), at), win.Fence(),
				win.Get(longs(3), at), win.Fence(), win.Accumulate(longs(2), at, mpi.Sum), win.Fence(),
				win.GetAccumulate(longs(4), longs(4), at, mpi.Sum), win.Fence(), win.FetchAndOp(longs(1), longs(1), at, mpi.Sum), win.Fence(),
				win.CompareAndSwap(longs(1), longs(1), longs(1), at), win.Fence(), win.Free()))
			p := gather(t, world.Session())
			p.expect(t, 7, "ompi_osc_operations_total")
			p.expect(t, 32, "ompi_osc_bytes_total", "operation=get_accumulate")
			p.expect(t, 8, "ompi_osc_bytes_total", "operation=fetch_and_op")
			p.expect(t, 8, "ompi_osc_bytes_total", "operation=compare_and_swap")
			p.expect(t, 40, "ompi_osc_bytes_total", "operation=put")
			p.expect(t, 24, "ompi_osc_bytes_total", "operation=get")
			p.expect(t, 16, "ompi_osc_bytes_total", "operation=accumulate")
			p.expect(t, 1, "ompi_component_selected", "framework=osc", "component="+component)
		}, mpi.WithParam("osc", component))
	}
}

func second[T any](_ T, err error) error { return err }

// expectErrors checks that each call fails, and that just its error is counted.
func expectErrors(t testing.TB, s *mpi.Session, calls ...func() error) {
	for i, call := range calls {
		before := gather(t, s)
		failure, ok := errors.AsType[*mpi.Error](call())
		if !ok {
			t.Fatalf("call %d did not fail", i)
		}
		after := gather(t, s)
		for _, labels := range [][]string{nil, {"class=" + strings.ReplaceAll(failure.Class.Error(), " ", "_")}} {
			if n := after.sum("ompi_errors_total", labels...) - before.sum("ompi_errors_total", labels...); n != 1 {
				t.Errorf("call %d returned %q, and %v errors %v were counted", i, failure, n, labels)
			}
		}
	}
}

func TestEachErrorCountsOnce(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		win, _, err := mpi.WinAllocate[byte](world, 1, nil)
		check(t, err)
		check(t, world.Threads(2, func(c *mpi.Comm) error { return c.Barrier() }))
		gather(t, world.Session()).expect(t, 0, "ompi_errors_total")
		expectErrors(t, world.Session(),
			func() error { return world.Send(bytes(1), 9, 0) },
			func() error { return second(world.Recv(bytes(1), 0, -5)) },
			func() error { return world.Bcast(bytes(1), 9) },
			func() error { return mpi.WaitAll(world.Isend(bytes(1), 9, 0)) },
			func() error { return mpi.SendValue(world, func() {}, 0, 0) },
			func() error { return second(world.Split(-7, 0)) },
			func() error { return second(world.Sendrecv(bytes(2), 0, 0, bytes(1), 0, 0)) },
			func() error { return win.Put(bytes(1), mpi.Target{}) },
			func() error { return mpi.WaitAll(win.Rget(bytes(1), mpi.Target{})) },
			func() error { return new(mpi.Keyval[*mpi.Comm, int]).Set(freed(t, world), 0) },
			func() error {
				r := world.Irecv(bytes(1), 0, 0)
				check(t, world.Send(bytes(2), 0, 0))
				_, _ = r.Wait()
				return mpi.WaitAll(r, r)
			},
		)
		check(t, win.Free())
	})
}

func freed(t testing.TB, c *mpi.Comm) *mpi.Comm {
	dup, err := c.Dup()
	check(t, errors.Join(err, dup.Free()))
	return dup
}

// With a dead peer every step of a call fails, but the call returns one error.
func TestCallsOfSeveralStepsCountOnce(t *testing.T) {
	ranks := inproc.NewWorld([]int{0, 0})
	as := func(rank int) mpi.Option { return func(o *core.Options) { o.World, o.Rank = ranks, rank } }
	ready := make(chan struct{})
	go func() {
		if s, err := mpi.Init(as(1)); err == nil {
			defer func() { _ = recover() }()
			defer s.Finalize() //nolint:errcheck // it leaves in a panic
			_ = s.World().Send(bytes(0), 0, 0)
			<-ready
			panic("dying")
		}
	}()
	s, err := mpi.Init(as(0))
	check(t, err)
	world := s.World()
	check(t, second(world.Recv(bytes(0), 1, 0)))
	close(ready)
	expectErrors(t, s,
		func() error { return second(world.Recv(bytes(1), 1, 0)) },
		func() error { return second(world.Sendrecv(bytes(1), 1, 0, bytes(1), 1, 0)) },
		func() error { return mpi.SendValue(world, 1, 1, 0) },
		func() error { return second(mpi.BcastValue(world, 1, 0)) },
		func() error { return second(mpi.AllgatherValue(world, 1)) },
		func() error { return second(mpi.ScatterValue(world, []int{1, 2}, 0)) },
		func() error { return second(world.Split(-7, 0)) },
		func() error { return second(world.Dup()) },
		func() error { return second(mpi.WinCreateDynamic(world, nil)) },
		s.Finalize,
	)
}

func TestRanksOfAHostTakeSuccessivePorts(t *testing.T) {
	// Rank 1 alone has the parameter, so it must want the port after the one given.
	taken := occupy(t)
	ranks := inproc.NewWorld([]int{0, 0})
	failures := make(chan error)
	for rank, listen := range []string{"", strconv.Itoa(taken - 1)} {
		go func() {
			failures <- second(mpi.Init(func(o *core.Options) { o.World, o.Rank = ranks, rank }, mpi.WithParam("metrics_listen", listen)))
		}()
	}
	for range 2 {
		if err := <-failures; err == nil || !strings.Contains(err.Error(), fmt.Sprint("127.0.0.1:", taken)) {
			t.Errorf("Init gave %v", err)
		}
	}
}

func TestCollectorOfNoSession(t *testing.T) {
	if err := prometheus.NewRegistry().Register(mpiprom.Collector(nil)); !errors.Is(err, mpi.ErrSession) {
		t.Errorf("Register gave %v", err)
	}
}

func TestFiles(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		f, err := mpi.FileOpen(world, name, mpi.ModeReadWrite|mpi.ModeCreate, nil)
		check(t, err)
		_, writeErr := f.WriteAtAll(bytes(100), 100*world.Rank())
		_, readErr := f.ReadAt(bytes(100), 170)
		check(t, errors.Join(writeErr, readErr, f.Close()))
		p := gather(t, world.Session())
		p.expect(t, 2, "ompi_io_operations_total")
		p.expect(t, 100, "ompi_io_bytes_total", "operation=write")
		p.expect(t, 30, "ompi_io_bytes_total", "operation=read")
		p.expect(t, 1, "ompi_component_selected", "framework=io", "component=twophase")
	})
}
