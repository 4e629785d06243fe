package ring

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/overlay"
)

func newRing(t *testing.T) (*Producer, *Consumer) {
	mem := overlay.Aligned(Size(MinCapacity))
	p, err := NewProducer(mem)
	if err != nil {
		t.Fatal(err)
	}
	c, err := NewConsumer(mem)
	if err != nil {
		t.Fatal(err)
	}
	return &p, &c
}

// Each side looks only when the other's flags tell it to, so a lost signal is a hang.
func TestFramesCrossInOrderWhileTheCountersWrap(t *testing.T) {
	p, c := newRing(t)
	start := position{math.MaxUint32 - 100, math.MaxUint32 - 1<<16 + 1}
	p.position, p.consumed, c.position, c.published, c.after = start, start, start, start, start.bytes
	p.control.consumed.Store(start.pack())
	c.next = c.cell()

	const frames = 20_000
	payloads := func() func(i int) []byte {
		random := rand.New(rand.NewPCG(1, 2))
		return func(i int) []byte {
			return bytes.Repeat([]byte{byte(i)}, random.IntN(1+[]int{inlineBytes + 1, MaxPayload(MinCapacity)}[random.IntN(2)]))
		}
	}
	knocked, freed := make(chan struct{}, 2*frames), make(chan struct{}, 2*frames)
	go func() {
		payload := payloads()
		for i := range frames {
			for data := datatype.Bytes(payload(i)); !p.Put(&btl.Header{Arg: uint64(i)}, data); {
				if p.Starve(); p.Consumed() == p.LastConsumed() {
					<-freed
				}
			}
			if p.Unattended() {
				knocked <- struct{}{}
			}
		}
	}()
	want := payloads()
	for i := range frames {
		for !c.Ready() && c.Leave() {
			<-knocked
		}
		if header, payload := c.Peek(); header.Arg != uint64(i) || !bytes.Equal(payload, want(i)) {
			t.Fatalf("frame %d arrived as frame %d with %d bytes", i, header.Arg, len(payload))
		}
		if c.Pop() {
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
	p, c := newRing(t)
	p.Put(&btl.Header{}, datatype.Data{})
	c.next.length = math.MaxUint32
	if header, _ := c.Peek(); header != nil {
		t.Error("an impossible length was believed")
	}
}
