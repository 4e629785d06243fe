package ring

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

var allOn = Tuning{Prefetch: true, Rotation: true, WarmUp: true}

type signals struct{ evicted func() }

func (signals) Full() bool { return false }
func (s signals) Evicted() { s.evicted() }

type pair struct {
	p *Producer
	c *Consumer
}

// newRings returns a ring from each sender to one inbox.
func newRings(g Geometry, tuning Tuning, evicted func()) (*Inbox, []pair) {
	inbox, pairs := NewInbox(overlay.Aligned(g.InboxSize()), g), make([]pair, g.Senders)
	for sender := range pairs {
		mem := overlay.Aligned(g.RingSize())
		p, c := NewProducer(signals{evicted}, new(uint32), tuning), NewConsumer(mem, inbox, sender, tuning)
		p.Attach(mem, inbox, sender)
		pairs[sender] = pair{&p, &c}
	}
	return inbox, pairs
}

func (r pair) send(fill byte, n int) bool {
	return r.p.Send(&btl.Header{}, datatype.Bytes(bytes.Repeat([]byte{fill}, n)))
}

// take pops a frame, and reports whether it was that of send.
func (r pair) take(fill byte, n int) bool {
	if !r.c.Ready() {
		return false
	}
	same := bytes.Equal(r.c.Payload(), bytes.Repeat([]byte{fill}, n))
	if r.c.Pop() {
		r.c.Publish()
	}
	return same
}

// payloads returns what makes a sender's payloads, the same each time.
func payloads(sender, longest int) func(i int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(sender)))
	return func(i int) []byte {
		return bytes.Repeat([]byte{byte(i*7 + sender)}, random.IntN(1+[]int{17, inlineBytes + 1, 500, longest}[random.IntN(4)]))
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Each side looks only when the other's flags tell it to, so a lost signal is a hang.
func TestSendersShareAPoolInOrderWhileTheCountersWrap(t *testing.T) {
	const frames = 4000
	for _, g := range []Geometry{{1, 32, 4, 4 << 10}, {2, 32, 4, 8 << 10}, {7, 32, 4, 4 << 10}} {
		bell, room := make(chan struct{}, 1), make([]chan struct{}, g.Senders)
		inbox, pairs := newRings(g, allOn, func() { signal(bell) })
		want, taken := make([]func(int) []byte, g.Senders), make([]int, g.Senders)
		for sender, r := range pairs {
			const start = math.MaxUint32 - 100
			r.p.frames, r.p.consumed, r.c.frames = start, start, start
			r.c.Publish()
			r.c.next, room[sender], want[sender] = r.c.cell(), make(chan struct{}, 1), payloads(sender, g.BlockSize)
		}
		for sender, r := range pairs {
			go func() {
				payload := payloads(sender, g.BlockSize)
				for i := range frames {
					if i%3 == 0 { // a new burst
						*r.p.clock++
						runtime.Gosched()
					}
					for h, data := (&btl.Header{Arg: uint64(i)}), datatype.Bytes(payload(i)); !r.p.Send(h, data); <-room[sender] {
						if inbox.Starved.Set(sender); r.p.Send(h, data) {
							break
						}
					}
				}
			}()
		}
		for left := g.Senders * frames; left > 0; {
			before := left
			for sender, r := range pairs {
				if !r.c.Ready() && r.c.Evict() {
					continue
				}
				if i := taken[sender]; r.c.Header().Arg != uint64(i) || !bytes.Equal(r.c.Payload(), want[sender](i)) {
					t.Fatalf("%+v: frame %d of sender %d arrived as frame %d, or was overwritten", g, i, sender, r.c.Header().Arg)
				}
				if taken[sender], left = taken[sender]+1, left-1; r.c.Pop() {
					r.c.Publish()
					inbox.Starved.Take(func(sender int) { signal(room[sender]) })
				}
			}
			if left == before {
				<-bell
			}
		}
	}
}

// A length and an address are all that a consumer interprets of what its peer writes.
func FuzzAddresses(f *testing.F) {
	g := Geometry{1, 32, 4, 4096}
	f.Add(uint32(9), uint32(0), uint32(inlineBytes))
	f.Add(uint32(0), uint32(math.MaxUint32), uint32(inlineBytes+1))
	f.Add(uint32(3), uint32(0), uint32(4096))
	f.Add(uint32(4), uint32(0), uint32(100))
	f.Add(uint32(0), uint32(64), uint32(math.MaxUint32))
	f.Add(uint32(3), uint32(1), uint32(4096))
	f.Fuzz(func(t *testing.T, block, offset, length uint32) {
		_, pairs := newRings(g, allOn, nil)
		c := pairs[0].c
		c.next.length = length
		c.next.setAddress(address{block, offset})
		payload := c.Payload()
		possible := length <= inlineBytes || int(block) < g.Blocks && int(offset)+int(length) <= g.BlockSize
		if possible != (payload != nil) || possible && len(payload) != int(length) {
			t.Errorf("%d bytes at %d of block %d gave %d bytes", length, offset, block, len(payload))
		}
	})
}

func TestOnlyABusyRingGoesThroughTheWholePool(t *testing.T) {
	g := Geometry{1, 256, 32, 16 << 10}
	for _, test := range []struct {
		tuning      Tuning
		early, late bool // whether it rotates
	}{{allOn, false, true}, {Tuning{Rotation: true}, true, true}, {Tuning{}, false, false}} {
		for _, n := range []int{1000, g.BlockSize} {
			inbox, pairs := newRings(g, test.tuning, nil)
			rotates := func(laps int) bool {
				clear(inbox.pool)
				for range laps * len(inbox.pool) / n {
					if !pairs[0].send(1, n) || !pairs[0].take(1, n) {
						t.Fatalf("an empty ring did not carry %d bytes", n)
					}
				}
				return bytes.LastIndexByte(inbox.pool, 1) > len(inbox.pool)/4
			}
			early := rotates(1)
			if rotates(warmUpLaps); early != test.early || rotates(1) != test.late {
				t.Errorf("%+v is not obeyed with payloads of %d bytes", test, n)
			}
		}
	}
}

func TestIdleSendersLeaveTheWholePoolToABusyOne(t *testing.T) {
	g := Geometry{20, 32, 8, 4096}
	_, pairs := newRings(g, allOn, nil)
	for range 3 {
		for sender, r := range pairs {
			if !r.send(2, 100) || !r.take(2, 100) {
				t.Fatalf("sender %d found no room in an empty pool", sender)
			}
		}
	}
	for i := range g.Blocks + 1 {
		if pairs[5].send(byte(i), g.BlockSize) != (i < g.Blocks) {
			t.Fatalf("payload %d fared wrongly in a pool of %d blocks", i, g.Blocks)
		}
	}
	if pairs[6].send(0, 100) || !pairs[6].send(0, inlineBytes) {
		t.Error("a full pool must refuse a payload that needs it, and no other")
	}
	for i := range g.Blocks {
		if !pairs[5].take(byte(i), g.BlockSize) {
			t.Errorf("payload %d has been overwritten", i)
		}
	}
}

func TestASenderThatStopsInAPayloadCostsOneBlock(t *testing.T) {
	g := Geometry{5, 32, 4, 4096}
	inbox, pairs := newRings(g, allOn, nil)
	for sender, r := range pairs[:g.Blocks] {
		if inbox.Exhausted() || !pairs[4].send(1, 4096) {
			t.Fatalf("%d senders that have stopped keep out another", sender)
		}
		if !pairs[4].take(1, 4096) || r.p.reserve(100) == nil {
			t.Fatalf("sender %d found no block", sender)
		}
		if inbox.Refuse(sender); r.send(1, 100) {
			t.Error("a refused sender has used the pool")
		}
	}
	if !inbox.Exhausted() || pairs[4].send(1, 100) {
		t.Error("a block was taken from a sender that may yet write to it")
	}
}

func TestAnyLapOfFramesTakesEachCellOnce(t *testing.T) {
	for cells := 32; cells <= 256; cells *= 2 {
		for _, first := range []uint32{0, 5, 1<<32 - 3} {
			e, taken := end{cells: make([]cell, cells)}, map[*cell]bool{}
			for i := range uint32(cells) {
				taken[e.cellOf(first+i)] = true
			}
			if len(taken) != cells {
				t.Errorf("from frame %d on, %d of %d cells are taken", first, len(taken), cells)
			}
		}
	}
}
