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

// serveScrapes needs the ranks' hosts, which never change afterwards.
func (s *supervisor) serveScrapes() {
	if s.endpoint == nil {
		return
	}
	s.metrics = metrics.NewAggregator(len(s.ranks), func(rank int, m control.Scrape) {
		if frame, err := control.Encode(m); err == nil {
			s.ranks[rank].host.link.Do(node.Command{Kind: node.ToControl, Rank: rank, Data: frame})
		}
	})
	s.endpoint.Serve(s.metrics)
}
