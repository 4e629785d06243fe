package launch

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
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

// A countingServer is the PMI server of a job on one host.
type countingServer struct {
	mu       sync.Mutex
	server   *pmi.Server
	fenced   bool
	requests []int
}

func (c *countingServer) serve(t *testing.T, rank int, socket io.Reader) {
	lines := pmi.NewLineReader(socket)
	for line, err := lines.Next(pmi.MaxLine); err == nil; line, err = lines.Next(pmi.MaxLine) {
		c.mu.Lock()
		c.requests[rank]++
		if err := c.server.Handle(rank, line); err != nil {
			t.Error(err)
		}
		if c.fenced {
			c.fenced = false
			c.server.Take(pmi.Answer{Fenced: true})
		}
		c.mu.Unlock()
	}
}

// mostRequests starts a real job and returns how many requests its busiest rank made during Init.
func mostRequests(t *testing.T, ranks, nodes int) int {
	program := e2e.Build(t, "./internal/launch/testdata/idle")
	env := append(e2e.Environ(t), fmt.Sprint("OMPI_MCA_topo_virtual_nodes=", nodes), fmt.Sprint("PMI_SIZE=", ranks), "PMI_FD=3")
	sockets, programs := make([]*os.File, ranks), map[int]int{}
	var outputs []io.Reader
	for rank := range ranks {
		ours, theirs, err := inherit.Pair("pmi")
		if err != nil {
			t.Fatal(err)
		}
		defer ours.Close()
		sockets[rank], programs[rank] = ours, 0
		cmd := exec.Command(program)
		cmd.Env, cmd.ExtraFiles, cmd.Stderr = append(slices.Clip(env), fmt.Sprint("PMI_RANK=", rank)), []*os.File{theirs}, os.Stderr
		output, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if _ = theirs.Close(); err != nil {
			t.Fatal(err)
		}
		defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
		outputs = append(outputs, output)
	}
	c := &countingServer{requests: make([]int, ranks)}
	c.server = pmi.NewServer(pmi.Job{Name: "job", Size: ranks, Mapping: pmi.FormatMapping(make([]int, ranks))}, programs,
		func(rank int, line string) { _, _ = io.WriteString(sockets[rank], line) }, func(r pmi.Report) { c.fenced = r.Fence })
	for rank, socket := range sockets {
		go c.serve(t, rank, socket)
	}
	for rank, output := range outputs {
		if _, err := output.Read(make([]byte, 1)); err != nil {
			t.Fatalf("rank %d did not start: %v", rank, err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Max(c.requests)
}
