package launch

import (
	"fmt"
	"os"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// listenForScrapes comes first, so that a port that is taken wastes no work.
func (s *supervisor) listenForScrapes() (err error) {
	if s.job.Metrics == nil {
		return nil
	}
	if s.endpoint, err = s.job.Metrics.Listen(); err != nil {
		return fmt.Errorf("--metrics-listen: %w", err)
	}
	if s.job.Metrics.Port == 0 {
		fmt.Fprintln(os.Stderr, "mpirun-go: serving the job's metrics at", s.endpoint.URL())
	}
	for i := range s.job.Programs {
		s.job.Programs[i].Env = append(s.job.Programs[i].Env, metrics.Variable+"=1")
	}
	return nil
}

// serveScrapes adds the ranks of a world that starts.
func (s *supervisor) serveScrapes(w *world) {
	if s.endpoint == nil {
		return
	}
	links := make([]link, w.size())
	for rank := range links {
		links[rank] = s.ranks[w.first+rank].host.link
	}
	ask := func(rank int, m control.Scrape) {
		links[rank].Do(node.Command{Kind: node.ToControl, Rank: rank, Data: frameOf(m)})
	}
	if s.metrics != nil {
		s.metrics.Add(len(links), ask)
		return
	}
	s.metrics = metrics.NewAggregator(len(links), ask)
	s.endpoint.Serve(s.metrics)
}
