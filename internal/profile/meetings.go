package profile

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Only all its ranks together can tell who came last to a collective. So each keeps its times
// for some collectives, and rank 0 compares them. The choice is a priority sample: the chance
// grows with the time since the communicator's last collective, and the random number is a hash of
// the turn. So ranks keep the same ones without a message, and none misses one that took long.

// Turn is the Count-th collective of a communicator.
type Turn struct {
	Context uint64
	First   int // its first process, since the parts of a Split may share a context
	Count   uint32
}

// Meeting is one rank's part in a collective.
type Meeting struct {
	Turn          Turn
	Entered, Left instant
	Weight        time.Duration // since it left the one before

	// The Recorder's mu guards these.
	Site   int
	Waited time.Duration

	priority float64
	named    bool // a wait may point to it, so it cannot be used again
	series   *Series
	recorder *Recorder
}

type meetings struct {
	blocking  *Meeting
	spare     []*Meeting
	kept      []*Meeting
	room      int
	threshold float64 // which the priorities of those exceed; it doubles when there is no room

	lastEntered instant
}

func newMeetings(ranks int) meetings {
	const inJob, least, most = 1 << 19, 128, 1024
	return meetings{room: min(max(inJob/ranks, least), most)}
}

// Series is what a communicator keeps of its collectives. The zero Series has had none.
type Series struct{ lastLeft instant }

// Meet notes that this rank enters a collective. It needs the instance's lock.
func (r *Recorder) Meet(series *Series, turn Turn, bytes int, blocking bool) *Meeting {
	all := &r.meetings
	var m *Meeting
	if last := len(all.spare) - 1; last >= 0 {
		m, all.spare = all.spare[last], all.spare[:last]
	} else {
		m = new(Meeting)
	}
	*m = Meeting{Turn: turn, Entered: r.now(), recorder: r, series: series}
	if all.lastEntered = m.Entered; blocking {
		all.blocking = m
	}
	if r.moved.Load() != int64(bytes) {
		r.moved.Store(int64(bytes))
	}
	return m
}

// End notes that the collective is over here. It needs the instance's lock.
func (m *Meeting) End() {
	r, all := m.recorder, &m.recorder.meetings
	if all.blocking == m {
		all.blocking = nil
	} else {
		r.cause = cause{peer: nobody, meeting: m, idle: r.host.Waits.Waited()}
		m.named = true
	}
	if m.Left = m.Entered; m.named { // one with no wait is not worth a reading of the clock
		m.Left = r.now()
	}
	m.Weight = max(m.Left-max(m.series.lastLeft, r.began), 1)
	m.series.lastLeft, m.series = m.Left, nil
	if m.priority = float64(m.Weight) / m.Turn.uniform(); !all.drops(m) {
		for all.kept = append(all.kept, m); len(all.kept) > all.room; {
			all.threshold = max(2*all.threshold, 1)
			all.kept = slices.DeleteFunc(all.kept, all.drops)
		}
	}
}

// drops reports whether m is too unimportant to keep. It is then used again, since fresh memory costs more than all the rest.
func (all *meetings) drops(m *Meeting) bool {
	if m.priority > all.threshold {
		return false
	}
	if !m.named {
		all.spare = append(all.spare, m)
	}
	return true
}

// uniform returns a hash above 0 and up to 1 that is the same on all ranks.
func (t Turn) uniform() float64 {
	const odd = 0x9e3779b97f4a7c15
	h := t.Context*odd + uint64(t.First)<<32 + uint64(t.Count)
	for range 2 {
		h = (h ^ h>>31) * odd
	}
	return (float64(h) + 1) / math.MaxUint64
}

// participation is a Meeting as rank 0 has it.
type participation struct {
	rank          int
	entered, left instant
	waited        time.Duration
	represents    float64 // how many collectives this sample stands for
	row           *row    // of the call that waited, or nil
}

// blame gives the rows their evidence from one collective. A rank has waited for the last to
// enter before it left, and for no longer than that one came after it; the rest is the collective's own work.
func blame(all []participation) {
	if len(all) < 2 {
		return
	}
	slices.SortFunc(all, func(a, b participation) int { return cmp.Compare(a.entered, b.entered) })
	for _, a := range all {
		if a.row == nil {
			continue
		}
		a.row.sampled += a.represents * float64(a.waited)
		before, _ := slices.BinarySearchFunc(all, a.left+1, func(b participation, t instant) int { return cmp.Compare(b.entered, t) })
		if last := all[max(before-1, 0)]; last.entered > a.entered {
			a.row.evidence[last.rank] += a.represents * float64(min(a.waited, last.entered-a.entered))
		}
	}
}
