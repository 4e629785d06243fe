package shm

import "github.com/ompi-go/ompi-go/framework/overlay"

const (
	// A line that a reader still holds in its core's own cache takes twice as long to write
	// again. So the rings of a team have teamRings bytes at least, and a busy one goes through
	// all of its own. The first touch of a page costs far more, so until its busyCalls-th call a
	// ring uses only as much as a few calls take.
	teamRings = 4 << 20
	leastRing = 672 << 10
	leastSpan = 32 << 10
	busyCalls = 256

	maxLeases = 2 * depth
)

func ringSize(members int) int { return max(teamRings/members&^(overlay.CacheLine-1), leastRing) }

// maxPiece is as large as stays in a cache, since every round stalls the streams of data.
// Two in a row never overlap, wherever in the ring they start.
func maxPiece(members int) int { return min(ringSize(members)/3&^(overlay.CacheLine-1), 256<<10) }

// ring places a member's pieces, one behind the other.
type ring struct {
	size    int
	rotates bool
	calls   int
	span    int // how much of it calls start in
	next    int // the end of the latest piece

	leases         *[maxLeases]lease // the pieces that may not have been read
	oldest, newest uint
}

type lease struct {
	tick
	from, to int
}

// start returns the place of the first piece of a call.
func (r *ring) start(stride, rounds int) int {
	if r.calls++; r.rotates && r.calls > busyCalls {
		r.span = r.size
	} else {
		r.span = min(max(r.span, leastSpan, 3*stride*rounds), r.size)
	}
	if r.next+stride > r.span {
		return 0
	}
	return r.next
}

// placeOf returns the place of a round's piece. Readers work it out too.
func (r *ring) placeOf(first, stride, round int) int {
	if place := first + round*stride; place+stride <= r.size {
		return place
	}
	return (round - (r.size-first)/stride) % (r.size / stride) * stride
}

// blocker returns the tick that all must have read before a piece can be leased, if there is one.
func (r *ring) blocker(from, to int) (tick, bool) {
	for i := r.newest; i != r.oldest; {
		i--
		if l := &r.leases[i%maxLeases]; l.from < to && from < l.to || r.newest-i == maxLeases {
			return l.tick, true
		}
	}
	return 0, false
}

func (r *ring) lease(t tick, from, to int) {
	r.leases[r.newest%maxLeases], r.next = lease{t, from, to}, to
	r.newest++
}

// expire ends the leases up to a tick.
func (r *ring) expire(t tick) {
	for r.oldest != r.newest && t.reached(r.leases[r.oldest%maxLeases].tick) {
		r.oldest++
	}
}
