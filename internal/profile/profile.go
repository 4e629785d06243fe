// Package profile shows where a job's time goes, as a table and as a timeline.
//
// Each rank has a Recorder. The API tells it of calls, the progress engine of waits, and
// the requests and the collectives of whom those were for. It sends what it has to rank 0 in
// batches, through the job's own transports, so it needs nothing of the launcher and no
// shared file system. Rank 0's collector writes the trace as they come, and the table at the end.
//
// The instance calls Open and Start in Init. In Finalize it calls Finish before the barrier,
// Report after it, and then Close.
package profile

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Settings say what is recorded.
type Settings struct {
	Table bool
	Trace string // the file, or ""
	Limit int    // of the job's events
}

// Declare declares the parameters.
func Declare(set *mca.Set) Settings {
	scope := set.Scope("mpi", "")
	return Settings{
		Table: scope.Bool("profile", false, "End with a table of the calls that took most time, and of the ranks that they waited for",
			mca.Level(2), mca.Uniform()),
		Trace: scope.String("trace", "", "Write a timeline of all ranks to this file on rank 0's host: JSON for Perfetto, or a picture if the name ends in .svg",
			mca.Level(2), mca.Uniform()),
		Limit: scope.Int("trace_limit", 1_000_000, "Most events in a trace. Each rank has an equal share, and drops what comes after that",
			mca.Range(1, 100_000_000), mca.Level(3), mca.Uniform()),
	}
}

// Host is what a Recorder needs of its instance.
type Host struct {
	framework.Host
	PML   pml.Module
	Waits *progress.Observer
	Sites callsite.Finder
	Logs  io.Writer
	Name  string // of the machine
}

// An instant is a time since 1970, on a clock that is never set.
type instant = time.Duration

// Recorder is one rank's record. Start, Finish, Report, Linger and Close do nothing on a nil one.
type Recorder struct {
	Settings
	host  Host
	epoch time.Time
	zero  instant // the epoch
	began instant

	messenger messenger
	collector *collector // nil but on rank 0
	stop      chan struct{}
	stopOnce  sync.Once
	sending   sync.WaitGroup
	gathering sync.WaitGroup
	moved     *atomic.Int64 // the bytes of the latest collective

	// The instance's lock guards these.
	messages    messages
	collectives collectives
	cause       cause

	// mu guards the rest, and is taken after that lock.
	mu       sync.Mutex
	sites    sites
	open     int    // calls that are under way
	waits    []wait // that no call has claimed yet
	waited   *atomic.Int32
	timeline timeline
}

// Open returns nil unless something is to be recorded. On rank 0 it makes the trace's file, since a failure should come before the run.
func (s Settings) Open(host Host) (r *Recorder, err error) {
	if !s.Table && s.Trace == "" {
		return nil, nil
	}
	r = &Recorder{Settings: s, host: host, epoch: time.Now(), stop: make(chan struct{}), waited: new(atomic.Int32), moved: new(atomic.Int64)}
	r.zero = instant(r.epoch.UnixNano())
	r.messenger = messenger{pml: host.PML, engine: host.Progress, rank: host.Rank, broken: make(chan struct{})}
	r.messages = messages{Module: host.PML, recorder: r, counts: map[stream]uint64{}}
	r.collectives = newCollectives(host.Size)
	r.sites = newSites()
	if s.Trace != "" {
		r.timeline.room = max(s.Limit/host.Size, 1)
	}
	if host.Rank == 0 {
		if r.collector, err = newCollector(s, host.Size, r.zero); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Recorder) now() instant { return r.zero + time.Since(r.epoch) }

// Start aligns the hosts' clocks, and begins the record. It needs the lock.
func (r *Recorder) Start() error {
	if r == nil {
		return nil
	}
	if err := r.alignClocks(); err != nil {
		return err
	}
	r.began = r.now()
	r.host.Waits.OnWait(r.noteWait)
	if r.collector != nil {
		r.gathering.Go(r.gather)
	}
	if r.Trace != "" {
		r.sending.Go(r.sendBatches)
	}
	return nil
}

// Finish ends the record, and returns when rank 0 has it. Call it without the lock.
func (r *Recorder) Finish() {
	if r == nil {
		return
	}
	ended := r.now()
	r.stopOnce.Do(func() { close(r.stop) })
	r.sending.Wait()
	r.host.Progress.Lock()
	r.host.Waits.OnWait(nil)
	totals := r.totals(ended)
	r.host.Progress.Unlock()
	r.deliver(r.takeBatch(totals))
}

// Report is for when every rank has finished or failed. On rank 0 it completes the trace and prints the table. Call it without the lock.
func (r *Recorder) Report() error {
	if r == nil || r.collector == nil {
		return nil
	}
	r.messenger.hangUp()
	r.gathering.Wait()
	if r.Table {
		r.collector.summary.print(r.host.Logs, r.collector.ranks)
	}
	return r.collector.finish(r.host.Logs)
}

// Linger is for a rank that is about to end the job. It leaves the ranks time to save their traces.
func (r *Recorder) Linger() {
	if r != nil && r.Trace != "" && r.began != 0 {
		time.Sleep(4 * batchEvery)
	}
}

// Close ends all that still runs. Call it without the lock, and before the PML closes.
func (r *Recorder) Close() {
	if r == nil {
		return
	}
	r.stopOnce.Do(func() { close(r.stop) })
	r.messenger.hangUp()
	close(r.messenger.broken)
	r.sending.Wait()
	r.gathering.Wait()
	if r.collector != nil {
		r.collector.close()
	}
}
