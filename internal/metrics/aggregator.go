package metrics

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// Variable is set in a rank's environment to say that mpirun-go has an [Aggregator].
const Variable = "OMPI_GO_METRICS"

// Aggregator serves the metrics of a whole job, for which it asks the ranks at
// each scrape. A rank is not asked again until it has answered, so questions
// never pile up in front of one that is stopped.
type Aggregator struct {
	mu      sync.Mutex
	changed sync.Cond
	serial  uint64 // of the latest scrape
	ranks   []*rankReport
}

type rankReport struct {
	samples         []sample // replaced, never changed
	present         bool     // it has reported, and has not left
	forgotten       bool
	asked, answered uint64
	ask             func(control.Scrape) // nil once it has ended
}

// NewAggregator returns an Aggregator that calls ask, which must not block, to reach a rank.
func NewAggregator(ranks int, ask func(rank int, m control.Scrape)) *Aggregator {
	a := new(Aggregator)
	a.changed.L = &a.mu
	a.Add(ranks, ask)
	return a
}

// Add adds the ranks of a spawned job after the others. Only for ask do they count from 0.
func (a *Aggregator) Add(ranks int, ask func(rank int, m control.Scrape)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for rank := range ranks {
		a.ranks = append(a.ranks, &rankReport{ask: func(m control.Scrape) { ask(rank, m) }})
	}
}

// Take takes a rank's report. Like Left, it does nothing if a is nil.
func (a *Aggregator) Take(rank int, m control.Metrics) error {
	if a == nil {
		return nil
	}
	var samples []sample
	if err := json.Unmarshal(m.Samples, &samples); err != nil {
		return fmt.Errorf("its metrics cannot be read: %w", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	r := a.ranks[rank]
	r.samples, r.present, r.asked, r.answered = samples, !m.Last, m.Serial, m.Serial
	a.refresh(rank) // a later scrape may be waiting
	a.changed.Broadcast()
	return nil
}

// Left says that a rank's process has ended.
func (a *Aggregator) Left(rank int) {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.ranks[rank].present, a.ranks[rank].ask = false, nil
		a.changed.Broadcast()
	}
}

// Forget takes the ranks of a spawned job that has ended off the page, which would otherwise grow with each.
func (a *Aggregator) Forget(first, ranks int) {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, r := range a.ranks[first:][:ranks] {
			*r = rankReport{forgotten: true}
		}
		a.changed.Broadcast()
	}
}

func (a *Aggregator) refresh(rank int) {
	if r := a.ranks[rank]; r.present && r.ask != nil && r.asked == r.answered && r.asked < a.serial {
		r.asked = a.serial
		r.ask(control.Scrape{Serial: a.serial})
	}
}

// scrape returns each rank's samples. One that has not answered when ctx ends has its last ones.
func (a *Aggregator) scrape(ctx context.Context) [][]sample {
	defer context.AfterFunc(ctx, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.changed.Broadcast()
	})()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.serial++
	serial := a.serial
	for rank := range a.ranks {
		a.refresh(rank)
	}
	all := make([][]sample, len(a.ranks))
	for rank := range a.ranks {
		r := a.ranks[rank]
		for r.present && r.answered < serial && ctx.Err() == nil {
			a.changed.Wait()
		}
		if !r.forgotten {
			all[rank] = append(slices.Clip(r.samples), sample{Name: RankUp, Value: float64(oneIf(r.answered >= serial))})
		}
	}
	return all
}

func (a *Aggregator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wait := scrapeTimeout
	if seconds, err := strconv.ParseFloat(r.Header.Get("X-Prometheus-Scrape-Timeout-Seconds"), 64); err == nil && seconds > 0 {
		wait = time.Duration(min(seconds/2, wait.Seconds()) * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	servePage(w, r, families(0, a.scrape(ctx)...))
}
