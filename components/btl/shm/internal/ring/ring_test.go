package ring

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

type signals struct{ knocked chan struct{} }

func (signals) Full() bool { return false }
func (s signals) Knock()   { s.knocked <- struct{}{} }

func newRing(t *testing.T, knocked chan struct{}) (*Producer, *Consumer) {
	mem := overlay.Aligned(Size(MinCapacity))
	p := NewProducer(signals{knocked}, new(uint32))
	c, err := NewConsumer(mem)
	if err := errors.Join(err, p.Attach(mem)); err != nil {
		t.Fatal(err)
	}
	return &p, &c
}

// Each side looks only when the other's flags tell it to, so a lost signal is a hang.
func TestFramesCrossInOrderWhileTheCountersWrap(t *testing.T) {
	const frames = 20_000
	knocked, freed := make(chan struct{}, 2*frames), make(chan struct{}, 2*frames)
	p, c := newRing(t, knocked)
	start := position{math.MaxUint32 - 100, math.MaxUint32 - 1<<16 + 1}
	p.position, p.consumed, c.position, c.after = start, start, start, start.bytes
	c.Publish()
	c.next = c.cell()

	payloads := func() func(i int) []byte {
		random := rand.New(rand.NewPCG(1, 2))
		return func(i int) []byte {
			payload := make([]byte, random.IntN(1+[]int{17, inlineBytes + 1, MaxPayload(MinCapacity)}[random.IntN(3)]))
			for j := range payload {
				payload[j] = byte(i + j)
			}
			return payload
		}
	}
	go func() {
		payload := payloads()
		for i := range frames {
			if i%3 == 0 { // a new burst
				*p.clock++
				p.bursts = 0
			}
			for data := datatype.Bytes(payload(i)); !p.Send(&btl.Header{Arg: uint64(i)}, data); {
				if p.Starve(); p.Consumed() == p.LastConsumed() {
					<-freed
				}
			}
		}
	}()
	want := payloads()
	for i := range frames {
		for !c.Ready() && c.Leave() {
			<-knocked
		}
		if header, payload := c.Header(), c.Payload(); header.Arg != uint64(i) || !bytes.Equal(payload, want(i)) {
			t.Fatalf("frame %d arrived as frame %d with %d bytes", i, header.Arg, len(payload))
		}
		if c.Pop() && c.Publish() {
			freed <- struct{}{}
		}
	}
}

func TestBadMemoryIsRefused(t *testing.T) {
	for _, size := range []int{0, 100, Size(MinCapacity) - 1, Size(MinCapacity / 2)} {
		if _, err := NewConsumer(overlay.Aligned(size)); err == nil {
			t.Errorf("%d bytes passed for a ring", size)
		}
	}
	p, c := newRing(t, nil)
	p.Send(&btl.Header{}, datatype.Data{})
	c.next.length = math.MaxUint32
	if c.Payload() != nil {
		t.Error("an impossible length was believed")
	}
}

// A length and a position are all that a consumer interprets of what its peer writes.
func FuzzPlaces(f *testing.F) {
	f.Add(uint32(0), uint32(inlineBytes))
	f.Add(uint32(math.MaxUint32), uint32(inlineBytes+1))
	f.Add(uint32(MinCapacity-4096), uint32(4096))
	f.Add(uint32(64), uint32(math.MaxUint32))
	f.Add(uint32(0), uint32(MaxPayload(MinCapacity)+1))
	f.Fuzz(func(t *testing.T, start, length uint32) {
		_, c := newRing(t, nil)
		c.next.length = length
		c.next.setStart(start)
		payload := c.Payload()
		possible := length <= inlineBytes || int(length) <= MaxPayload(MinCapacity) && int(start%MinCapacity)+int(length) <= MinCapacity
		if possible != (payload != nil) || possible && len(payload) != int(length) {
			t.Errorf("%d bytes at %d gave %d bytes", length, start, len(payload))
		}
	})
}

func TestLongPayloadsKeepToTheFrontOfARingThatIsNotBusy(t *testing.T) {
	const capacity, long = 512 << 10, 16 << 10
	mem := overlay.Aligned(Size(capacity))
	p := NewProducer(signals{}, new(uint32))
	c, err := NewConsumer(mem)
	if err := errors.Join(err, p.Attach(mem)); err != nil {
		t.Fatal(err)
	}
	// burst sends as many of the payloads as fit, and only then takes them.
	burst := func(payloads int) (sent int) {
		*p.clock++
		for sent < payloads && p.Send(&btl.Header{}, datatype.Bytes(bytes.Repeat([]byte{byte(1 + sent)}, long))) {
			sent++
		}
		for i := range sent {
			if bytes.Count(c.Payload(), []byte{byte(1 + i)}) != long {
				t.Fatalf("payload %d of %d has been overwritten", i, sent)
			}
			if c.Pop() {
				c.Publish()
			}
		}
		return sent
	}
	for range 100 {
		burst(2)
	}
	if untouched := bytes.IndexByte(p.data, 0); untouched != 2*long {
		t.Errorf("pairs of payloads have reached byte %d", untouched)
	}
	if sent := burst(100); sent != capacity/long {
		t.Errorf("after a rewind, the ring holds %d payloads", sent)
	}
	for range thriftyBursts {
		burst(1)
	}
	if clear(p.data); burst(1)+burst(1) != 2 || bytes.Count(p.data, []byte{1}) != 2*long {
		t.Error("a busy ring still rewinds")
	}
}

func TestMediumPayloadsKeepToTheFrontAndLeaveRoomForLongOnes(t *testing.T) {
	const capacity = 512 << 10
	mem := overlay.Aligned(Size(capacity))
	p := NewProducer(signals{}, new(uint32))
	c, err := NewConsumer(mem)
	if err := errors.Join(err, p.Attach(mem)); err != nil {
		t.Fatal(err)
	}
	cross := func(n int) {
		t.Helper()
		if !p.Send(&btl.Header{}, datatype.Bytes(bytes.Repeat([]byte{1}, n))) || len(c.Payload()) != n {
			t.Fatalf("an empty ring did not carry %d bytes", n)
		}
		if c.Pop() {
			c.Publish()
		}
	}
	for range 2000 {
		cross(1000)
	}
	if touched := bytes.LastIndexByte(p.data, 1); touched > capacity/4 {
		t.Errorf("the payloads reached byte %d of %d", touched, capacity)
	}
	for mediums := range 100 {
		for range mediums {
			cross(1000)
		}
		cross(MaxPayload(capacity))
	}
	for range thriftyPayloads {
		cross(1000)
	}
	clear(p.data)
	for range capacity / 1000 {
		cross(1000)
	}
	if touched := bytes.LastIndexByte(p.data, 1); touched < capacity*9/10 {
		t.Errorf("in a busy ring, the payloads reach only byte %d of %d", touched, capacity)
	}
}

func TestAnyLapOfFramesTakesEachCellOnce(t *testing.T) {
	for cells := cellsFor(MinCapacity); cells <= cellsFor(16<<20); cells *= 2 {
		for _, first := range []uint32{0, 5, 1<<32 - 3} {
			l, taken := layout{cells: make([]cell, cells)}, map[*cell]bool{}
			for i := range uint32(cells) {
				taken[l.cellOf(first+i)] = true
			}
			if len(taken) != cells {
				t.Errorf("from frame %d on, %d of %d cells are taken", first, len(taken), cells)
			}
		}
	}
}
