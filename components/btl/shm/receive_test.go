package shm

import (
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// knockCounter leaves it to the test to say when a knock lands.
type knockCounter int

func (*knockCounter) Full() bool { return false }
func (k *knockCounter) Knock()   { *k++ }

func TestLateKnockDoesNotCostTheNextWakeUp(t *testing.T) {
	const peer = 1
	var knocks knockCounter
	mem := overlay.Aligned(ring.Size(ring.MinCapacity))
	producer := ring.NewProducer(&knocks, new(uint32))
	if err := producer.Attach(mem); err != nil {
		t.Fatal(err)
	}
	consumer, err := ring.NewConsumer(mem)
	if err != nil {
		t.Fatal(err)
	}
	in := &inbound{Consumer: consumer, peer: peer}
	c := &component{
		host:   &btl.Host{Host: framework.Host{Topology: node.NewTopology(0, []int{0, 0}, node.Cut{Nodes: 1})}},
		knocks: make([]atomic.Uint64, 1), inbound: map[int]*inbound{peer: in},
	}
	c.attend(in)

	for frame := 1; frame <= 2; frame++ {
		for c.Arm(); c.Poll(); c.Arm() { // as the engine does before it sleeps
		}
		if !producer.Send(&btl.Header{}, datatype.Data{}) || int(knocks) != frame {
			t.Fatalf("frame %d did not wake its sleeping receiver", frame)
		}
		// A direct receive takes the frame, and the knock lands just before the doorbell is armed.
		in.Pop()
		c.knocks[0].Or(1 << peer)
	}
}
