package shm

import (
	"bytes"
	"io"
	"log/slog"
	"maps"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/params/mca"
)

// rank is a router over shm alone. The test holds its lock, so nothing moves unless the test polls.
type rank struct {
	*component
	router *routing.Router
	tags   []int32 // of the frames that it has received
	reply  func()  // may be nil
	check  func(peer int, h *btl.Header, payload []byte)
	mapped map[*byte]int
}

func (r *rank) Deliver(peer int, h *btl.Header, payload []byte) {
	if r.check != nil {
		r.check(peer, h, payload)
	}
	if r.tags = append(r.tags, h.Tag); r.reply != nil {
		r.reply()
	}
}

func (*rank) Place(int, *btl.Header, int) []byte { return nil }

// spiedMemory notes the size of each segment that a rank maps.
type spiedMemory struct {
	node.Memory
	mapped map[*byte]int
}

type spiedArray struct {
	node.Array
	mapped map[*byte]int
}

func (m spiedMemory) Array(name string, procs []int, count, size int) (node.Array, error) {
	array, err := m.Memory.Array(name, procs, count, size)
	return spiedArray{array, m.mapped}, err
}

func (a spiedArray) Map(i int) (node.Segment, error) {
	segment := must(a.Array.Map(i))
	a.mapped[&segment.Bytes()[0]] = len(segment.Bytes())
	return segment, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newNode(t *testing.T, size int) []*rank {
	hosts := make([]int, size)
	world, started := inproc.NewWorld(hosts), make(chan *rank)
	for i := range hosts {
		go func() {
			launcher, topology := world.Launcher(i), node.NewTopology(i, hosts, node.Cut{})
			engine := progress.New(progress.Options{InProcess: true})
			engine.Lock()
			memory := initshm.New(i, topology, engine, world.Carrier(i), func(int, error) {})
			stack := must(registry.Register(btl.Framework, []framework.Factory{Factory()}, must(mca.Load(mca.Sources{NoFiles: true})), io.Discard))
			spy := spiedMemory{memory, map[*byte]int{}}
			host := framework.Host{Rank: i, Size: size, Topology: topology, Progress: engine, Memory: spy, Log: slog.New(slog.DiscardHandler)}
			r := &rank{router: must(routing.Open(stack, host, launcher)), mapped: spy.mapped}
			r.component = stack.Usable()[0].Component.(*component)
			r.router.Handle(btl.KindPML, r)
			must(0, memory.Publish(launcher))
			must(0, launcher.Fence())
			must(0, memory.Join(launcher))
			must(0, launcher.Fence())
			must(0, memory.Start())
			must(0, r.Start())
			started <- r
		}()
	}
	ranks := make([]*rank, size)
	for range ranks {
		r := <-started
		ranks[r.host.Rank] = r
		t.Cleanup(func() {
			r.host.Progress.Unlock()
			r.host.Progress.Close()
		})
	}
	return ranks
}

func newPair(t *testing.T) (a, b *rank) {
	ranks := newNode(t, 2)
	return ranks[0], ranks[1]
}

func (r *rank) send(peer int, tag int32, payload []byte) bool {
	return r.router.Link(peer).TrySend(&btl.Header{Tag: tag}, datatype.Bytes(payload))
}

func TestAnAllToAllAmong128RanksKeepsToTheBudget(t *testing.T) {
	const size = 128
	ranks, lengths := newNode(t, size), []int{8, 1000, 16 << 10, 100, 5000, 0}
	pattern := make([]byte, 32<<10)
	for i := range pattern {
		pattern[i] = byte(i / 3)
	}
	payload := func(from, to int, turn int32) []byte { return pattern[from*31+to*7+int(turn):][:lengths[turn]] }
	var sent, arrived [size][size]int32
	left := size * (size - 1) * len(lengths)
	for to, r := range ranks {
		r.check = func(from int, h *btl.Header, got []byte) {
			if h.Tag != arrived[from][to] || !bytes.Equal(got, payload(from, to, h.Tag)) {
				t.Fatalf("frame %d from %d to %d came as frame %d, or was overwritten", h.Tag, from, to, arrived[from][to])
			}
			arrived[from][to]++
			left--
		}
	}
	for left > 0 {
		before := left
		for from, r := range ranks {
			for to := range ranks {
				for turn := &sent[from][to]; to != from && int(*turn) < len(lengths) && r.send(to, *turn, payload(from, to, *turn)); {
					*turn++
				}
			}
		}
		for _, r := range ranks {
			for r.Poll() {
			}
		}
		if left == before {
			t.Fatalf("%d frames are stuck", left)
		}
	}

	segments, total := map[*byte]int{}, 0
	for _, r := range ranks {
		maps.Copy(segments, r.mapped)
	}
	for _, n := range segments {
		total += (n + page - 1) / page * page
	}
	if total/size > 1280<<10 {
		t.Errorf("the node has %d KiB for each rank", total/size>>10)
	}
	ranks[9].check = nil
	for i := range minCells * 3 / 4 { // the receiver may hold back the rest
		if !ranks[3].send(9, 0, pattern[:16<<10]) {
			t.Fatalf("afterwards, a busy pair has room for only %d frames", i)
		}
	}
}

func TestADeadSendersBlocksGoToThoseThatWait(t *testing.T) {
	ranks, long := newNode(t, 3), make([]byte, defaultBlock)
	var want []int32
	for tag := int32(0); ranks[1].send(0, tag, long); tag++ {
		want = append(want, tag)
	}
	if ranks[2].send(0, -1, long) || ranks[2].Poll() {
		t.Fatal("a full pool had room")
	}
	if ranks[0].DelProcs([]int{1}); !slices.Equal(ranks[0].tags, want) {
		t.Errorf("of %d last frames, %v have arrived", len(want), ranks[0].tags)
	}
	if ranks[1].send(0, 0, long) || !ranks[2].Poll() {
		t.Error("the room has not gone to the sender that lives")
	}
	for i := range want {
		if !ranks[2].send(0, 0, long) {
			t.Fatalf("only %d of %d blocks are left", i, len(want))
		}
	}
}

func TestALateReadyBitDoesNotCostTheNextWakeUp(t *testing.T) {
	a, b := newPair(t)
	a.send(1, 0, nil)
	b.Poll()
	inlet := b.router.Link(0).Inlet()
	for frame := range 2 {
		for b.Arm(); b.Poll(); b.Arm() { // as the engine does before it sleeps
		}
		if !a.send(1, 0, nil) || !b.ready.Has(0) {
			t.Fatalf("frame %d did not wake its sleeping receiver", frame)
		}
		inlet.Peek() // a direct receive takes the frame, and leaves the bit
		inlet.Pop()
	}
}

func TestAForgottenPeerIsDrainedOnceAndNeverAgain(t *testing.T) {
	a, b := newPair(t)
	for tag := range int32(2) {
		if !a.send(1, tag, nil) {
			t.Fatal("the ring is full")
		}
	}
	if b.DelProcs([]int{0}); !slices.Equal(b.tags, []int32{0, 1}) {
		t.Errorf("of the frames in a ring that was not mapped yet, %v have arrived", b.tags)
	}
	a.outbound[1].Evicted()
	b.Poll()
	if b.Poll(); len(b.tags) > 2 {
		t.Errorf("after a further ready bit, %v have arrived", b.tags)
	}
}

func TestAnAnswerIsTakenAloneAndTheRestByTheNextPoll(t *testing.T) {
	a, b := newPair(t)
	send := func(from *rank, tags ...int32) {
		for _, tag := range tags {
			if !from.send(1-from.host.Rank, tag, make([]byte, 100)) {
				t.Fatal("the ring is full")
			}
		}
	}
	send(b, 0, 1)
	a.Poll()
	send(a, 0)
	send(b, 2, 3, 4)
	a.reply = func() { send(a, 0) }
	for _, want := range [][]int32{{0, 1, 2}, {0, 1, 2, 3, 4}} {
		if !a.Poll() || !slices.Equal(a.tags, want) {
			t.Errorf("%v have arrived, want %v", a.tags, want)
		}
	}
}
