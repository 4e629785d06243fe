package launch

import (
	"testing"

	"github.com/ompi-go/ompi-go/internal/launch/node"
)

func TestInputWaitsOnlyForAReaderThatIsFarBehind(t *testing.T) {
	in := newInput([]int{0, 1})
	step := func(rank, taken int, wantNext bool) {
		t.Helper()
		if in.taken(rank, taken); len(in.next) == 1 != wantNext {
			t.Fatalf("rank %d took %d of %d: want a next piece: %v", rank, taken, in.sent.Load(), wantNext)
		}
		if wantNext {
			<-in.next
			in.sent.Add(maxStdinLead / 2)
		}
	}
	step(0, 0, false) // Rank 1 has not started.
	step(1, 0, true)
	step(0, maxStdinLead/2, true)
	step(0, maxStdinLead/2, false)
	step(1, maxStdinLead/2, true)
	step(0, maxStdinLead/2, false)
	step(1, node.StdinClosed, true)
	step(0, node.StdinClosed, false)
}
