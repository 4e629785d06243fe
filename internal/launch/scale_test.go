package launch

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

type countedLink struct {
	localLink
	messages *atomic.Int32
}

func (l countedLink) Do(c node.Command) {
	l.messages.Add(1)
	l.Node.Do(c)
}

// A host and the launcher exchange Start, two barriers, a few fetches, the ranks' end and Done.
func TestTheLauncherHearsNoMoreOfAHostThatHasMoreRanks(t *testing.T) {
	const hosts, most = 2, 24
	program := e2e.Build(t, "./internal/launch/testdata/ring")
	for _, each := range []int{2, 12} {
		s := newSupervisor(Job{StdinRank: NoRank, Timeout: e2e.Patience})
		s.programs = []node.Program{{
			Path: program, Args: []string{program}, Dir: "/", Env: append(e2e.Environ(t), "OMPI_MCA_btl_tcp_if_include=127.0.0.0/8"),
		}}
		s.layout = place.Layout{Nodes: slices.Repeat([]int{0, 1}, each), Programs: make([]int, hosts*each), Affinities: make([]place.Affinity, hosts*each)}
		var messages [hosts]atomic.Int32
		for i := range hosts {
			h := &host{name: fmt.Sprint("host", i)}
			h.link = countedLink{localLink{node.New(func(e node.Event) {
				messages[i].Add(1)
				s.receive(h, e)
			}, nil)}, &messages[i]}
			s.hosts[h.name], s.layout.Hosts = h, append(s.layout.Hosts, h.name)
		}
		if err := s.writeSpecs(); err != nil {
			t.Fatal(err)
		}
		for _, h := range s.hosts {
			h.spec.ReportDelay = time.Hour // so that a slow machine counts the same
		}
		err := s.supervise(nil)
		if s.release(); err != nil {
			t.Fatal(err)
		}
		for i := range messages {
			n := messages[i].Load()
			if t.Logf("host %d of %d ranks: %d messages", i, each, n); n > most {
				t.Errorf("want at most %d", most)
			}
		}
	}
}
