package diagnose

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzReport plays ranks that may answer the launcher anything.
func FuzzReport(f *testing.F) {
	late := receivers(1, 2, 3, 0, 9, -5)
	late[0].Waits[0].Turn, late[1].Entered = &Turn{Count: 2}, []Turn{{Count: 1}}
	for _, states := range [][]State{receivers(0), receivers(1, 2, 3, 4, 0), late} {
		seed, _ := json.Marshal(states)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var states []State
		if json.Unmarshal(text, &states) != nil || len(states) == 0 {
			return
		}
		for rank := range states {
			states[rank].Rank = rank // the launcher knows who has answered
		}
		if report := Report(states, len(states)); !strings.HasPrefix(report, "  rank 0") && !strings.HasPrefix(report, "  ranks 0") {
			t.Errorf("the report does not start with rank 0:\n%s", report)
		}
	})
}
