package core

import (
	"os"

	"github.com/ompi-go/ompi-go/internal/metrics"
)

// openMetrics comes after the frameworks have opened.
func (j *Instance) openMetrics() (err error) {
	host, _ := os.Hostname() // an empty label says that there is none
	j.Metrics = metrics.Source{
		Rank: j.Rank, Host: host, Engine: j.Progress, Waits: j.Waits, Router: j.Router, PML: j.PML, PMLs: j.PMLs.Usable(),
		Collectives: j.Collectives, Accesses: &j.Windows.Counts, Files: &j.Files.Counts, Errors: &j.Errors, Statuses: j.Statuses,
	}
	nth := 0 // on its host, whose virtual nodes share its ports
	for proc := range j.Rank {
		if j.Topology.Host(proc) == j.Topology.Host(j.Rank) {
			nth++
		}
	}
	if j.process.parent != "" {
		j.exports = j.exports.OfSpawned(j.job.ID())
	}
	j.exporter, err = j.exports.Open(&j.Metrics, nth, j.process.control, j.Logs)
	return err
}
