package diagnose

import (
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

func TestFindDeadlock(t *testing.T) {
	waits := func(rank int, needs ...Need) Standstill {
		return Standstill{State: State{Rank: rank, Waits: []Line{Text("in a call")}, AllFlows: true}, Needs: needs}
	}
	on := func(rank int) Need { return Need{All: []int{rank}} }
	sender, receiver, unheard := waits(0, on(1)), waits(1, on(0)), waits(0, on(1))
	sender.Sends, receiver.Receives = []Message{{Proc: 1, Dest: 1, Tag: 7}}, []Message{{Proc: 1, Dest: 1, Tag: pml.Any}}
	unheard.Flows = []btl.Flow{{Peer: 1, Sent: 1}}
	holder := waits(1, on(0))
	holder.Locks = []Lock{{Waiter: 0, Line: Line{Peer: 1}}}
	for name, x := range map[string]struct {
		all  []Standstill
		want []int
	}{
		"a cycle while another runs":        {[]Standstill{waits(0, on(1)), waits(1, on(0))}, []int{0, 1}},
		"a chain that ends at one who runs": {[]Standstill{waits(0, on(1)), waits(1, on(2))}, nil},
		"a second request":                  {[]Standstill{waits(0, on(1), on(2)), waits(1, on(0))}, nil},
		"any source while another runs":     {[]Standstill{waits(0, Need{Everyone: true}), waits(1, on(0))}, nil},
		"a transfer that is slow":           {[]Standstill{sender, receiver}, nil},
		"a frame on its way":                {[]Standstill{unheard, waits(1, on(0))}, nil},
		"a lock":                            {[]Standstill{waits(0, Need{Lock: true}), holder}, []int{0, 1}},
		"a lock that nobody holds":          {[]Standstill{waits(0, Need{Lock: true}), waits(1, on(0))}, nil},
	} {
		var got []int
		for _, s := range FindDeadlock(x.all, 3) {
			got = append(got, s.Rank)
		}
		if !slices.Equal(got, x.want) {
			t.Errorf("%s: got the ranks %v, want %v", name, got, x.want)
		}
	}
}
