package diagnose

import (
	"strconv"
	"strings"
	"testing"
)

// receivers returns ranks that each wait for the given peer, or for none.
func receivers(peers ...int) (states []State) {
	for rank, peer := range peers {
		states = append(states, State{Rank: rank})
		if peer != NoPeer {
			states[rank].Waits = []Line{{Before: "from ", Peer: peer}}
		}
	}
	return states
}

func TestReport(t *testing.T) {
	for want, states := range map[string][]State{
		"  rank 0: not waiting in MPI\n  ranks 1-2,4: from rank 0\n  rank 3: from rank 2": receivers(NoPeer, 0, 0, 2, 0),
		"  rank 0: from rank 0\n  cycle: rank 0 waits for itself":                         receivers(0),
		"  rank 0: from rank 1\n  rank 1: from rank 2\n  ranks 2-3: from rank 3\n" +
			"  cycle: rank 3 waits for itself": receivers(1, 2, 3, 3),
		"  ranks 0-9: from rank-1\n  cycle: rank 0 waits for rank 9, which waits for rank 8, which waits for rank 7, " +
			"which waits for rank 6, which waits for rank 5, which waits for rank 4, which waits for rank 3, " +
			"and so on through 10 ranks, back to rank 0": receivers(9, 0, 1, 2, 3, 4, 5, 6, 7, 8),
	} {
		if got := Report(states, len(states)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestRankThatHasLeftACollectiveIsNotAwaited(t *testing.T) {
	turn := Turn{Count: 3}
	states := receivers(1, NoPeer, NoPeer)
	states[1].Waits = []Line{{Before: "in Bcast", Peer: NoPeer, Turn: &turn}}
	states[0].Entered, states[1].Entered, states[2].Entered = []Turn{turn}, []Turn{turn}, []Turn{{Count: 2}}
	const want = "  rank 0: from rank 1\n  rank 1: in Bcast; not yet called by rank 2\n  rank 2: not waiting in MPI"
	if got := Report(states, 3); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestARankThatMovesIsInNoCycle(t *testing.T) {
	states := receivers(1, 0)
	states[1].Moving = true
	if got, want := Report(states, 2), "  rank 0: from rank 1\n  rank 1: from rank 0; still moving"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestACycleThroughOtherRanksComesFirst(t *testing.T) {
	states := receivers(0, 0)
	states[0].Waits = append(states[0].Waits, Line{Before: "from ", Peer: 1})
	if got := Report(states, 2); !strings.HasSuffix(got, "cycle: rank 0 waits for rank 1, which waits for rank 0") {
		t.Error(got)
	}
}

func TestProcessesAreListedByHost(t *testing.T) {
	var states []State
	for rank := range 18 {
		states = append(states, State{Rank: rank, Host: []string{"b", "a"}[rank%2], PID: 100 + rank})
	}
	states[3].PID = 0
	const want = `  ranks 0-17: not waiting in MPI
  hosts and process ids:
    ranks 0,2,4,6,8,10,12,14 on b: 100 102 104 106 108 110 112 114
    rank 16 on b: 116
    ranks 1,3,5,7,9,11,13,15 on a: 101 - 105 107 109 111 113 115
    rank 17 on a: 117`
	if got := Report(states, len(states)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTallyIsBounded(t *testing.T) {
	var tally Tally
	for i := range MaxLines + 5 {
		tally.Add(Text(strconv.Itoa(i)))
	}
	tally.Add(Text("0"))
	lines := tally.Lines()
	if len(lines) != MaxLines+1 || lines[0].String() != "0 (2 times)" || lines[MaxLines].String() != "and 5 more" {
		t.Errorf("got %v", lines)
	}
}
