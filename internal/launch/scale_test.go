package launch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// A rank that asked for a key of every other would make a launch take time in the square of its size.
func TestStartUpAsksNoMoreOfTheLauncherAsTheJobGrows(t *testing.T) {
	for name, c := range map[string]struct{ small, large [2]int }{ // ranks and nodes
		"larger nodes": {[2]int{4, 1}, [2]int{24, 1}},
		"more nodes":   {[2]int{4, 2}, [2]int{24, 12}},
	} {
		small, large := mostRequests(t, c.small[0], c.small[1]), mostRequests(t, c.large[0], c.large[1])
		t.Logf("%s: %d PMI requests, then %d", name, small, large)
		if small == 0 || large > small {
			t.Errorf("%s: the busiest rank made %d PMI requests in the small job, and %d in the large", name, small, large)
		}
	}
}

// mostRequests starts a real job and returns how many requests its busiest rank made during Init.
func mostRequests(t *testing.T, ranks, nodes int) int {
	program := e2e.Build(t, "./internal/launch/testdata/idle")
	env := append(e2e.Environ(t), fmt.Sprint("OMPI_MCA_topo_virtual_nodes=", nodes), fmt.Sprint("PMI_SIZE=", ranks))
	spec := &node.Spec{Programs: []node.Program{{Path: program, Args: []string{program}, Dir: "/", Env: env}}}
	for rank := range ranks {
		spec.Ranks = append(spec.Ranks, node.Rank{Rank: rank, Env: []string{fmt.Sprint("PMI_RANK=", rank)}})
	}
	events := make(chan node.Event)
	host := node.New(func(e node.Event) {
		e.Data = slices.Clone(e.Data)
		events <- e
	}, nil)
	server := pmi.NewServer(pmi.Job{Name: "job", Nodes: make([]int, ranks)}, func(rank int, line string) {
		host.Do(node.Command{Kind: node.ToPMI, Rank: rank, Data: []byte(line)})
	})
	host.Do(node.Command{Kind: node.Start, Spec: spec})
	defer func() {
		host.Do(node.Command{Kind: node.Stop, Data: []byte("SIGKILL")})
		for (<-events).Kind != node.Done {
		}
	}()

	requests := make([]int, ranks)
	for started, hang := 0, time.After(e2e.Patience); started < ranks; {
		select {
		case <-hang:
			t.Fatalf("only %d of %d ranks started", started, ranks)
		case e := <-events:
			switch e.Kind {
			case node.FromPMI:
				requests[e.Rank]++
				if err := server.Handle(e.Rank, string(e.Data)); err != nil {
					t.Fatal(err)
				}
			case node.Stdout:
				started += strings.Count(string(e.Data), "\n")
			default:
				t.Fatalf("rank %d failed: event %d, %q", e.Rank, e.Kind, e.Data)
			}
		}
	}
	return slices.Max(requests)
}
