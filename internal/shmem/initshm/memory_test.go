package initshm_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/internal/shmem/memfd"
	"github.com/ompi-go/ompi-go/mpierr"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type rank struct {
	*initshm.Memory
	rank    int
	local   []int
	dies    bool // set by the body
	fence   func()
	require func(error)
}

type carriers func(w *inproc.World, rank int) initshm.Carrier

func realCarrier(*inproc.World, int) initshm.Carrier { return memfd.NewCarrier() }

func bothCarriers(t *testing.T, test func(*testing.T, carriers)) {
	t.Run("heap", func(t *testing.T) { test(t, (*inproc.World).Carrier) })
	if runtime.GOOS == "linux" {
		t.Run("memfd", func(t *testing.T) { test(t, realCarrier) })
	}
}

// run starts ranks on the given hosts, with shared memory enabled in all but the rank off.
func run(t *testing.T, carrier carriers, hosts []int, off int, body func(*rank)) {
	world := inproc.NewWorld(hosts)
	var all sync.WaitGroup
	for i := range hosts {
		all.Go(func() {
			launcher, topology := world.Launcher(i), node.NewTopology(i, hosts, node.Cut{})
			engine := progress.New(progress.Options{InProcess: true})
			defer engine.Close()
			engine.Lock()
			defer engine.Unlock()
			r := &rank{rank: i, local: topology.Local()}
			r.Memory = initshm.New(i, topology, engine, carrier(world, i), func(peer int, cause error) {
				r.Lose(peer, fmt.Errorf("rank %d: %w", peer, cause))
			})
			defer engine.Poll()
			defer func() { r.Close(!r.dies) }()
			r.require = func(err error) {
				if err != nil {
					t.Errorf("rank %d: %v", i, err)
					r.dies = true
					world.Abort(err)
					runtime.Goexit()
				}
			}
			r.fence = func() { r.require(launcher.Fence()) }
			if i != off {
				r.require(r.Enable())
			}
			r.require(r.Publish(launcher))
			r.fence()
			r.require(r.Join(launcher))
			r.fence()
			r.require(r.Start())
			r.fence()
			body(r)
		})
	}
	all.Wait()
}

func TestNodesOfOneAndThreeExchange(t *testing.T) {
	bothCarriers(t, func(t *testing.T, carrier carriers) {
		run(t, carrier, []int{0, 1, 0, 0}, -1, func(r *rank) {
			g, err := r.Group("test", r.local)
			r.require(err)
			defer g.Close()
			if err := g.Put(make([]byte, node.SlotSize+1)); !errors.Is(err, mpierr.Size) {
				t.Errorf("one byte more than a slot gave %v", err)
			}
			got := make([]byte, node.SlotSize)
			for round := range 2000 {
				slot := func(proc int) []byte { return bytes.Repeat([]byte{byte(round), byte(proc)}, node.SlotSize/2) }
				r.require(g.Put(slot(r.rank)))
				r.require(g.Barrier())
				for member, proc := range r.local {
					if err := g.Get(member, got); len(r.local) > 1 && (err != nil || !bytes.Equal(got, slot(proc))) {
						r.require(fmt.Errorf("round %d: the slot of rank %d holds %v (%w)", round, proc, got, err))
					}
				}
				r.require(g.Barrier())
			}

			segment, err := g.Alloc(1 << 20)
			r.require(err)
			shared := segment.Bytes()[1<<20-4:]
			shared[r.rank] = 1
			r.require(g.Barrier())
			if n := bytes.Count(shared, []byte{1}); n != len(r.local) {
				t.Errorf("rank %d sees the stores of %d ranks", r.rank, n)
			}
			r.require(g.Barrier())
			segment.Retire()
			shared[r.rank] = 2 // must not fault
		})
	})
	if maps, err := os.ReadFile("/proc/self/maps"); err == nil && strings.Contains(string(maps), "memfd:ompi-go") {
		t.Errorf("segments are left:\n%s", maps)
	}
}

func TestAnArrayIsMappedPieceByPiece(t *testing.T) {
	const count, size = 1 << 20, 100_000 // far more than the machine has
	bothCarriers(t, func(t *testing.T, carrier carriers) {
		run(t, carrier, []int{0, 0, 0}, -1, func(r *rank) {
			a, err := r.Array("test", r.local, count, size)
			r.require(err)
			view := func(rank int) node.Segment {
				s, err := a.Map(count - 1 - rank)
				r.require(err)
				return s
			}
			own := view(r.rank)
			copy(own.Bytes(), bytes.Repeat([]byte{byte(r.rank + 1)}, size))
			own.Release()
			r.fence()

			next := (r.rank + 1) % len(r.local)
			theirs := view(next)
			defer theirs.Release()
			_, beyond := a.Map(count)
			a.Close()
			_, closed := a.Map(0)
			if !errors.Is(beyond, mpierr.Arg) || !errors.Is(closed, mpierr.Arg) {
				t.Errorf("a segment past the last gave %v, and one after Close %v", beyond, closed)
			}
			if got := theirs.Bytes(); len(got) != size || bytes.Count(got, []byte{byte(next + 1)}) != size {
				t.Errorf("rank %d does not see what rank %d has written", r.rank, next)
			}
			r.fence()
		})
	})
}

func TestAnArrayThatCannotBeIsRefused(t *testing.T) {
	run(t, (*inproc.World).Carrier, []int{0, 0}, -1, func(r *rank) {
		for _, shape := range [][2]int{{0, 1}, {1, 0}, {-1, 1}, {1, -1}, {1, math.MaxInt}, {math.MaxInt, 1}, {1 << 32, 1 << 32}} {
			if _, err := r.Array("absurd", r.local, shape[0], shape[1]); !errors.Is(err, mpierr.Size) {
				t.Errorf("%d segments of %d bytes gave %v", shape[0], shape[1], err)
			}
		}
		if _, err := r.Array("uneven", r.local, 2, 1+r.rank); errors.Is(err, mpierr.NotSame) != (r.rank == 1) {
			t.Errorf("with sizes that differ within a page, rank %d got %v", r.rank, err)
		}
		r.fence()
	})
}

// unmappable makes files of 13 bytes that their maker cannot map.
type unmappable struct{ initshm.Carrier }

type unmappableFile struct{ initshm.File }

func (c unmappable) Create(size int) (initshm.File, error) {
	file, err := c.Carrier.Create(size)
	if size == 13 {
		file = unmappableFile{file}
	}
	return file, err
}

func (unmappableFile) Map(int, int) (node.Segment, error) {
	return nil, mpierr.New(mpierr.NoMem, "no room")
}

func TestAllHearThatTheFirstCannotMap(t *testing.T) {
	bothCarriers(t, func(t *testing.T, carrier carriers) {
		failing := func(w *inproc.World, rank int) initshm.Carrier { return unmappable{carrier(w, rank)} }
		run(t, failing, []int{0, 0, 0}, -1, func(r *rank) {
			if _, err := r.Alloc("test", r.local, 13); !errors.Is(err, mpierr.NoMem) || !strings.HasSuffix(err.Error(), ": no room") {
				t.Errorf("rank %d got %v", r.rank, err)
			}
			r.fence()
		})
	})
}

func TestOffersThatNobodyClaimsTakeNoDescriptors(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has shared memory")
	}
	const unclaimed = 100
	run(t, realCarrier, []int{0, 0}, -1, func(r *rank) {
		for i := range unclaimed + 1 {
			if r.rank == 0 || i == unclaimed {
				s, err := r.Alloc(fmt.Sprint(i), r.local, 1)
				r.require(err)
				s.Release()
			}
		}
		open, err := os.ReadDir("/proc/self/fd")
		if r.require(err); r.rank == 1 && len(open) >= unclaimed {
			t.Errorf("%d descriptors are open", len(open))
		}
		r.fence()
	})
}

// untouchable panics if it is asked for anything that takes a system call.
type untouchable struct{ initshm.Carrier }

func (untouchable) Usable() error { return nil }
func (untouchable) Close()        {}

func TestARankAloneTakesTheShortcut(t *testing.T) {
	run(t, func(*inproc.World, int) initshm.Carrier { return untouchable{} }, []int{0, 1}, -1, func(r *rank) {
		g, err := r.Group("test", r.local)
		r.require(errors.Join(err, r.Off(), g.Put([]byte{1}), g.Barrier()))
		if _, err := g.Query(0); err == nil || g.Get(0, nil) == nil {
			t.Error("a group of one has a slot")
		}
		if segment, err := g.Alloc(100); err != nil || len(segment.Bytes()) != 100 {
			t.Errorf("Alloc: %v", err)
		}
		if _, err := r.Alloc("across", []int{0, 1}, 1); !errors.Is(err, mpierr.RMAShared) {
			t.Errorf("Alloc across nodes gave %v", err)
		}
	})
}

func TestOneRankTurnsItsNodeOff(t *testing.T) {
	bothCarriers(t, func(t *testing.T, carrier carriers) {
		for off := range 2 {
			run(t, carrier, []int{0, 0, 0, 1, 1}, off, func(r *rank) {
				if err := r.Off(); (err != nil) != (r.rank < 3) || err != nil && !strings.Contains(err.Error(), fmt.Sprint("rank ", off)) {
					t.Errorf("with rank %d off, rank %d says %v", off, r.rank, err)
				}
			})
		}
	})
}

func TestADeathEndsTheBarrier(t *testing.T) {
	bothCarriers(t, func(t *testing.T, carrier carriers) {
		for victim := range 3 {
			run(t, carrier, []int{0, 0, 0}, -1, func(r *rank) {
				g, err := r.Group("test", r.local)
				r.require(err)
				defer g.Close()
				r.fence()
				r.dies = true
				if r.rank != victim && g.Barrier() == nil {
					t.Errorf("rank %d passed a barrier without rank %d", r.rank, victim)
				}
			})
		}
	})
}
