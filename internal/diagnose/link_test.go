package diagnose

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl"
)

func TestSilentLinkIsNoCycle(t *testing.T) {
	const silent, cycle = "  links that are silent:\n    rank 0: tcp to rank 1", "  cycle: rank 0 waits for rank 1, which waits for rank 0"
	sent := []btl.Flow{{Peer: 1, BTL: "tcp", Sent: 3}}
	for name, c := range map[string]struct {
		sender, receiver []btl.Flow
		want             string
	}{
		"all has arrived":         {sent, []btl.Flow{{Peer: 0, Arrived: 3}}, cycle},
		"a frame is missing":      {sent, []btl.Flow{{Peer: 0, Arrived: 2}}, silent},
		"nothing has arrived":     {sent, nil, silent},
		"the BTL says so":         {[]btl.Flow{{Peer: 1, BTL: "tcp", Silent: true}}, nil, silent},
		"the counts are left out": {sent, make([]btl.Flow, maxFlows+1), cycle},
	} {
		states := receivers(1, 0)
		states[0].SetFlows(c.sender)
		states[1].SetFlows(c.receiver)
		if got, want := Report(states, 2), "  rank 0: from rank 1\n  rank 1: from rank 0\n"+c.want; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestACycleBesideASilentLinkIsNamed(t *testing.T) {
	states := receivers(1, 0, 3, 2)
	states[0].SetFlows([]btl.Flow{{Peer: 1, BTL: "tcp", Silent: true}})
	if got := Report(states, 4); !strings.HasSuffix(got, "tcp to rank 1\n  cycle: rank 2 waits for rank 3, which waits for rank 2") {
		t.Error(got)
	}
}
