package profile

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// collector is rank 0's view of the job. Its times count from when rank 0 opened its record, which is before any rank has left Init.
type collector struct {
	Settings
	began instant

	mu      sync.Mutex
	ranks   []rank
	summary summary
	trace   trace // nil if there is none
	halves  map[message]point
	changed bool
	err     error // the first in writing the trace
}

type rank struct {
	number   int
	host     string
	ahead    time.Duration // of rank 0's clock
	labels   []label
	dropped  int
	full     time.Duration // from when on, or 0
	finished bool
	ended    time.Duration
}

func (r *rank) String() string {
	if r.host == "" {
		return fmt.Sprintf("rank %d", r.number)
	}
	return fmt.Sprintf("rank %d on %s", r.number, r.host)
}

// point is where an arrow begins or ends.
type point struct {
	rank, lane int
	at         time.Duration
}

// trace is a file in one of the formats.
type trace interface {
	span(r *rank, s span)
	arrow(from, to point)

	// save leaves a whole file, with these notes in place of the last.
	save(ranks []rank, notes []string) error
	io.Closer
}

func newCollector(s Settings, size int, began instant) (*collector, error) {
	c := &collector{Settings: s, began: began, ranks: make([]rank, size), halves: map[message]point{}, summary: newSummary(size)}
	for i := range c.ranks {
		c.ranks[i].number = i
	}
	if s.Trace == "" {
		return c, nil
	}
	path, err := filepath.Abs(s.Trace) // the program may change its working folder
	switch {
	case err != nil:
	case strings.EqualFold(filepath.Ext(path), ".svg"):
		c.trace = newPicture(path)
	default:
		c.trace, err = newPerfetto(path, size)
	}
	if err == nil {
		err = c.trace.save(c.ranks, c.notes())
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("the trace cannot be written to %s (mpi_trace): %w", s.Trace, err)
	}
	return c, nil
}

func (c *collector) add(b *batch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &c.ranks[b.Rank]
	zero := c.began + r.ahead
	r.host, r.labels, r.dropped, c.changed = b.Host, append(r.labels, b.Labels...), b.Dropped, true
	since := func(t instant) time.Duration { return t - zero }
	if b.Full != 0 {
		r.full = max(since(b.Full), 1)
	}
	if b.Totals != nil {
		r.finished, r.ended = true, since(b.Totals.Ended)
		c.summary.add(r, b.Totals)
	}
	if c.trace == nil {
		return
	}
	for _, s := range b.Spans {
		s.Began, s.Ended = since(s.Began), since(s.Ended)
		c.trace.span(r, s)
	}
	for _, e := range b.Ends {
		c.pair(e, point{b.Rank, e.Lane, since(e.At)})
	}
}

func (c *collector) pair(e end, here point) {
	e.Message.Stream.receiving = false
	there, found := c.halves[e.Message]
	if !found {
		c.halves[e.Message] = here
		return
	}
	if delete(c.halves, e.Message); e.Receiving {
		here, there = there, here
	}
	c.trace.arrow(here, there)
}

// notes say what the trace lacks.
func (c *collector) notes() (notes []string) {
	var unfinished, dropping []int
	dropped := 0
	for _, r := range c.ranks {
		if !r.finished {
			unfinished = append(unfinished, r.number)
		}
		if r.dropped > 0 {
			dropping, dropped = append(dropping, r.number), dropped+r.dropped
		}
	}
	if unfinished != nil {
		notes = append(notes, fmt.Sprintf("The trace ends before %s had finalized, and may lack the last %v and a run of tests or probes.", listOf(unfinished), batchEvery))
	}
	if dropping != nil {
		amount := strconv.Itoa(dropped)
		if unfinished != nil {
			amount = "At least " + amount
		}
		notes = append(notes, fmt.Sprintf("%s events of %s were dropped. A rank keeps its first %d (mpi_trace_limit), and %d calls at once.",
			amount, listOf(dropping), max(c.Limit/len(c.ranks), 1), mostLanes))
	}
	return notes
}

// listOf words ranks that are in order, such as "ranks 0-2,5".
func listOf(ranks []int) string {
	const mostRuns = 8
	if len(ranks) == 1 {
		return fmt.Sprintf("rank %d", ranks[0])
	}
	for i, runs := 1, 1; i < len(ranks); i++ {
		if ranks[i] == ranks[i-1]+1 {
			continue
		}
		if runs++; runs > mostRuns {
			return fmt.Sprintf("ranks %s and %d more", hw.FormatList(ranks[:i]), len(ranks)-i)
		}
	}
	return "ranks " + hw.FormatList(ranks)
}

func (c *collector) save() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trace != nil && c.changed && c.err == nil {
		c.changed, c.err = false, c.trace.save(c.ranks, c.notes())
	}
}

// finish comes after the last batch.
func (c *collector) finish(logs io.Writer) error {
	if c.trace == nil {
		return nil
	}
	if c.close(); c.err != nil {
		return fmt.Errorf("the trace could not be written to %s: %w", c.Trace, c.err)
	}
	_, _ = fmt.Fprintln(logs, strings.Join(append([]string{"ompi-go: the trace is in " + c.Trace + "."}, c.notes()...), " "))
	return nil
}

func (c *collector) close() {
	if c.save(); c.trace != nil {
		c.err, c.trace = cmp.Or(c.err, c.trace.Close()), nil
	}
}
