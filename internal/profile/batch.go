package profile

import (
	"bytes"
	"encoding/gob"
	"maps"
	"time"

	"github.com/ompi-go/ompi-go/framework/pml"
)

// batchEvery is how much of its trace a rank that is killed can lose.
const batchEvery = 100 * time.Millisecond

// batch is what a rank has recorded since its last, on its own clock.
type batch struct {
	Rank   int
	Host   string
	Labels []label // of the new sites, in the order of their numbers
	Spans  []span
	Ends   []end

	Dropped int // in all
	Full    instant

	Totals *totals // only in the last
}

type totals struct {
	Began, Ended instant
	Tallies      []tally // by site
	Collectives  []Collective
	Threshold    float64
}

// totals needs the instance's lock.
func (r *Recorder) totals(ended instant) *totals {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &totals{Began: r.began, Ended: ended, Threshold: r.collectives.threshold}
	if !r.Table {
		return t
	}
	for _, s := range r.sites.all {
		tally := s.tally
		tally.Time, tally.Late = tally.Time+s.sampler.rest(), maps.Clone(tally.Late)
		t.Tallies = append(t.Tallies, tally)
	}
	for _, m := range r.collectives.kept {
		t.Collectives = append(t.Collectives, *m)
	}
	return t
}

func (r *Recorder) takeBatch(totals *totals) *batch {
	b := &batch{Rank: r.host.Rank, Host: r.host.Name, Totals: totals}
	r.mu.Lock()
	r.timeline.take(b, r.now())
	fresh := r.sites.all[r.sites.told:]
	r.sites.told = len(r.sites.all)
	r.mu.Unlock()
	for _, s := range fresh {
		l := s.label
		if s.caller != 0 {
			l.Frame = r.host.Sites.Foreign.Frame(s.caller)
		}
		b.Labels = append(b.Labels, l)
	}
	return b
}

func (r *Recorder) onlyPolls() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.onlyPolls()
}

// sendBatches sends nothing while there is no news, or a job that hangs would seem to move.
// Of a rank that only polls it sends one batch, and keeps the rest for the next news.
func (r *Recorder) sendBatches() {
	ticker := time.NewTicker(batchEvery)
	defer ticker.Stop()
	for first, polling, full := true, false, instant(0); ; first = false {
		select {
		case <-r.stop:
			return
		case <-ticker.C:
		}
		if idle := r.onlyPolls(); !idle || !polling {
			b := r.takeBatch(nil)
			if polling = idle && len(b.Spans) > 0; first || len(b.Labels)+len(b.Spans)+len(b.Ends) > 0 || b.Full != full {
				full = b.Full
				r.deliver(b)
			}
		}
		if r.collector != nil {
			r.collector.save()
		}
	}
}

// deliver drops the batch if rank 0 has failed, which is for the program's own calls to say.
func (r *Recorder) deliver(b *batch) {
	if r.collector != nil {
		r.collector.add(b)
		return
	}
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(b) // any batch can be
	request := r.messenger.request(0, batchTag, true, encoded.Bytes())
	request.Mode = pml.Synchronous // so that rank 0 has all by the time that all ranks have left
	_ = r.messenger.await(request)
}

// gather is rank 0's. The report names the ranks of which it has not got the last batch.
func (r *Recorder) gather() {
	for {
		encoded, open := r.messenger.receiveBatch()
		if !open {
			return
		}
		var b batch
		if gob.NewDecoder(bytes.NewReader(encoded)).Decode(&b) == nil {
			r.collector.add(&b)
		}
	}
}
