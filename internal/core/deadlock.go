package core

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// Processes find a deadlock among themselves, so under any launcher:
//
//  1. A rank that stands still, with no goroutine or thread left to make a call, tells rank 0.
//  2. Rank 0 looks for a deadlock among what it has been told, and asks the ranks in it to confirm.
//  3. Each takes in what has arrived, and answers whether it has moved since it told.
//  4. If none has, all stood still when they were asked. Rank 0 reports that, and has them fail their calls.

// deadlockNote is one of those four. A rank's Serial counts the standstills that it has told of.
type deadlockNote struct {
	Serial     int
	Standstill *diagnose.Standstill `json:",omitempty"`
	Confirm    bool                 `json:",omitempty"`
	Answer     *bool                `json:",omitempty"`
	Cause      string               `json:",omitempty"`
}

// deadlockSearch is a rank's part in that. The lock guards it.
type deadlockSearch struct {
	serial int
	told   time.Time // when the standstill of that serial began
	asked  []int     // the serials to confirm
	cause  string    // of a deadlock to break

	// Rank 0 alone has these.
	known     map[int]deadlockNote // the latest standstill of each rank
	news      bool
	suspects  diagnose.Deadlock
	awaited   map[int]int // the serials of those that have yet to confirm
	looksLeft int         // until those are given up
}

// lookUntil rests for a whole period after each look, which may outlast one: the ranks need their locks too.
func lookUntil(done <-chan struct{}, period time.Duration, look func()) {
	for rest := time.NewTimer(period); ; rest.Reset(period) {
		select {
		case <-done:
			return
		case <-rest.C:
			look()
		}
	}
}

func (j *Instance) watchForDeadlocks() {
	lookUntil(j.ended, j.lookForDeadlocksEvery(), func() {
		j.Progress.Lock()
		defer j.Progress.Unlock()
		switch d := &j.search; {
		case j.closed:
		case d.cause != "":
			if j.breakDeadlock(d.cause) && !j.Checks.Aborts { // in a job that ends, the calls that follow must not wait either
				d.cause = ""
			}
		default:
			j.tellOfStandstill()
			j.searchStandstills()
		}
	})
}

func (j *Instance) sendDeadlockNote(rank int, note deadlockNote) {
	if text, err := json.Marshal(note); err == nil {
		j.Failures.Note(rank, noteDeadlock, text)
	}
}

func (j *Instance) tellOfStandstill() {
	d := &j.search
	if len(d.asked) > 0 {
		j.drain()
	}
	still := j.standsStill()
	told := d.told.Equal(j.stillness.since)
	if len(d.asked) == 0 && (!still || told) {
		return
	}
	standstill, stuck := j.standstill()
	stuck = still && stuck && j.asleep()
	for _, serial := range d.asked {
		j.sendDeadlockNote(0, deadlockNote{Serial: serial, Answer: new(stuck && told && serial == d.serial)})
	}
	switch d.asked = nil; {
	case !stuck:
		d.told = time.Time{}
	case !told:
		d.serial, d.told = d.serial+1, j.stillness.since
		j.sendDeadlockNote(0, deadlockNote{Serial: d.serial, Standstill: &standstill})
	}
}

// asleep reports whether nothing in the process but its waiters could make a call.
func (j *Instance) asleep() bool {
	if j.options.Asleep != nil {
		return j.options.Asleep()
	}
	return check.Asleep(len(j.Waits.Traces()), "")
}

func (j *Instance) takeDeadlockNote(rank int, text []byte) {
	var note deadlockNote
	if json.Unmarshal(text, &note) != nil {
		return
	}
	switch d := &j.search; {
	case note.Standstill != nil:
		if d.known == nil {
			d.known = map[int]deadlockNote{}
		}
		d.known[rank], d.news = note, true
	case note.Confirm:
		d.asked = append(d.asked, note.Serial)
	case note.Answer == nil:
		d.cause = note.Cause // for the next look, when the goroutine that has taken this in is parked again
	case *note.Answer && d.awaited[rank] == note.Serial:
		delete(d.awaited, rank)
	case !*note.Answer:
		d.refute(rank, note.Serial)
	}
}

// refute drops a standstill, and any suspicion that rests on it.
func (d *deadlockSearch) refute(rank, serial int) {
	if d.known[rank].Serial == serial {
		delete(d.known, rank)
	}
	if d.awaited[rank] == serial {
		d.suspects, d.awaited, d.news = nil, nil, true
	}
}

func (j *Instance) searchStandstills() {
	const maxLooks = 100 // a rank that is stopped or dead never confirms
	switch d := &j.search; {
	case len(d.awaited) > 0:
		if d.looksLeft--; d.looksLeft == 0 {
			for rank, serial := range maps.Clone(d.awaited) {
				d.refute(rank, serial)
			}
		}
	case len(d.suspects) > 0:
		j.reportDeadlock(d.suspects)
		for i, cause := range slices.Backward(d.suspects.Causes()) { // this rank may be gone soon after it has its own
			delete(d.known, d.suspects[i].Rank)
			j.sendDeadlockNote(d.suspects[i].Rank, deadlockNote{Cause: cause})
		}
		d.suspects = nil
	case d.news:
		var all []diagnose.Standstill
		for _, rank := range slices.Sorted(maps.Keys(d.known)) {
			all = append(all, *d.known[rank].Standstill)
		}
		d.news, d.suspects, d.awaited, d.looksLeft = false, j.findDeadlock(all), map[int]int{}, maxLooks
		for _, s := range d.suspects {
			d.awaited[s.Rank] = d.known[s.Rank].Serial
			j.sendDeadlockNote(s.Rank, deadlockNote{Serial: d.awaited[s.Rank], Confirm: true})
		}
	}
}
