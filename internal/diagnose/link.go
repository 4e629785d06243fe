package diagnose

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// maxFlows bounds the Flows of a State.
const maxFlows = 1024

// SetFlows records the rank's traffic. Of too many flows it keeps the silent ones.
func (s *State) SetFlows(flows []btl.Flow) {
	if s.AllFlows = len(flows) <= maxFlows; !s.AllFlows {
		flows = slices.DeleteFunc(flows, func(f btl.Flow) bool { return !f.Silent })
	}
	s.Flows = flows[:min(len(flows), maxFlows)]
}

// silentLinks returns the links that their BTLs call silent, and those whose
// frames have not arrived though both ends stand still.
func silentLinks(states []State) (rows []row) {
	still := map[int]*State{}
	for i := range states {
		if s := &states[i]; s.AllFlows && len(s.Waits) > 0 && !s.Moving {
			still[s.Rank] = s
		}
	}
	for _, s := range states {
		for _, f := range s.Flows {
			if peer := still[f.Peer]; f.Silent || still[s.Rank] != nil && peer != nil && peer.arrivedFrom(s.Rank) < f.Sent {
				rows = append(rows, row{s.Rank, Line{Before: f.BTL + " to ", Peer: f.Peer}})
			}
		}
	}
	return rows
}

func (s *State) arrivedFrom(rank int) uint64 {
	i, found := slices.BinarySearchFunc(s.Flows, rank, func(f btl.Flow, rank int) int { return f.Peer - rank })
	if !found {
		return 0
	}
	return s.Flows[i].Arrived
}
