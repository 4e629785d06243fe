package profile

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Only all its ranks together can tell who came last to a collective. So each keeps its times
// for some collectives, and rank 0 compares them. The choice is a priority sample: the chance
// grows with the time since the communicator's last collective, and the luck is a hash of the
// turn. So ranks keep the same ones without a word, and none misses one that took long.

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
	named    bool // by a wait, or it may be
	series   *Series
	recorder *Recorder
}

type meetings struct {
	blocking  *Meeting
	spare     *Meeting
	kept      []*Meeting
	room      int
	threshold float64 // the highest priority that was not kept
}

func newMeetings(ranks int) meetings {
	const inJob, least, most = 1 << 18, 64, 4096
	return meetings{room: min(max(inJob/ranks, least), most)}
}

// Series is what a communicator keeps of its collectives. The zero Series has had none.
type Series struct{ lastLeft instant }

// Meet notes that this rank enters a collective. It needs the instance's lock.
func (r *Recorder) Meet(series *Series, turn Turn, bytes int, blocking bool) *Meeting {
	all := &r.meetings
	m := all.spare
	if all.spare = nil; m == nil {
		m = new(Meeting)
	}
	*m = Meeting{Turn: turn, Entered: r.now(), recorder: r, series: series}
	if blocking {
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
	if m.priority = float64(m.Weight) / m.Turn.luck(); m.priority > all.threshold {
		if all.kept = append(all.kept, m); len(all.kept) == 2*all.room {
			all.thin()
		}
	} else if !m.named {
		all.spare = m
	}
}

func (all *meetings) thin() {
	slices.SortFunc(all.kept, func(a, b *Meeting) int { return cmp.Compare(b.priority, a.priority) })
	all.threshold = all.kept[all.room].priority
	all.kept = slices.Delete(all.kept, all.room, len(all.kept))
}

// luck returns a number above 0 and up to 1 that is the same on all ranks.
func (t Turn) luck() float64 {
	const odd = 0x9e3779b97f4a7c15
	h := t.Context*odd + uint64(t.First)<<32 + uint64(t.Count)
	for range 2 {
		h = (h ^ h>>31) * odd
	}
	return (float64(h) + 1) / math.MaxUint64
}

// attendance is a Meeting as rank 0 has it.
type attendance struct {
	rank          int
	entered, left instant
	waited        time.Duration
	stands        float64 // for so many collectives
	row           *row    // of the call that waited, or nil
}

// blame gives the rows their evidence from one collective. A rank has waited for the last to
// enter before it left, and for no longer than that one came after it; the rest is the collective's own work.
func blame(all []attendance) {
	if len(all) < 2 {
		return
	}
	slices.SortFunc(all, func(a, b attendance) int { return cmp.Compare(a.entered, b.entered) })
	for _, a := range all {
		if a.row == nil {
			continue
		}
		a.row.sampled += a.stands * float64(a.waited)
		before, _ := slices.BinarySearchFunc(all, a.left+1, func(b attendance, t instant) int { return cmp.Compare(b.entered, t) })
		if last := all[max(before-1, 0)]; last.entered > a.entered {
			a.row.evidence[last.rank] += a.stands * float64(min(a.waited, last.entered-a.entered))
		}
	}
}
