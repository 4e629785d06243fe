package initshm_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/initshm"
	"github.com/ompi-go/ompi-go/internal/inproc"
	"github.com/ompi-go/ompi-go/internal/memfd"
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
			r.require(r.Announce(launcher))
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
