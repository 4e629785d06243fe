package ob1

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/framework/pml"
)

const (
	// scanLimit is how many entries a search passes before it indexes the queue.
	scanLimit = 8

	// keptBuckets bounds the index that an empty queue keeps for its next use.
	keptBuckets = 4096
)

// key is a source and a tag. In a receive's, either may be pml.Any, which has all bits set.
type key uint64

func keyOf(source, tag int32) key { return key(uint32(source))<<32 | key(uint32(tag)) }

// pattern says which parts of a receive's key are wildcards.
type pattern int

const (
	anySource pattern = 1 << iota
	anyTag
	patterns = 4
)

var wildcards = [patterns]key{0, keyOf(pml.Any, 0), keyOf(0, pml.Any), keyOf(pml.Any, pml.Any)}

func (k key) pattern() pattern { return pattern(k>>63)*anySource | pattern(k>>31&1)*anyTag }

// as returns the key of the receives of a pattern that take the message k.
func (k key) as(p pattern) key { return k | wildcards[p&(patterns-1)] }

func (k key) takes(message key) bool { return k == message || k == message.as(k.pattern()) }

// queue holds posted receives, or unexpected messages, oldest first.
//
// A match is nearly always at the front, so a search starts as a plain scan. One that goes
// far gives the queue a hash index, which it keeps up until it is empty. Receives are indexed
// under their own keys. Messages get an index for each pattern that is searched for.
type queue[T any] struct {
	first, last *entry[T]
	length      int
	indexed     uint8 // a bit for each pattern
	pushed      uint64
	buckets     [patterns - 1][]*entry[T] // each the oldest of a circular list
}

type entry[T any] struct {
	key        key
	prev, next *entry[T]
	value      T
	order      uint64
	links      [patterns - 1]struct{ prev, next *entry[T] }
}

func (q *queue[T]) empty() bool { return q.first == nil }

func (q *queue[T]) push(e *entry[T]) {
	e.prev, e.next, e.order = q.last, nil, q.pushed
	if q.last == nil {
		q.first = e
	} else {
		q.last.next = e
	}
	q.last = e
	q.length++
	if q.pushed++; q.indexed != 0 {
		q.index(e)
	}
}

func (q *queue[T]) remove(e *entry[T]) {
	if e.prev == nil {
		q.first = e.next
	} else {
		e.prev.next = e.next
	}
	if e.next == nil {
		q.last = e.prev
	} else {
		e.next.prev = e.prev
	}
	if q.length--; q.indexed != 0 {
		q.unindex(e)
	}
}

// firstReceive returns the oldest receive that takes the message.
func (q *queue[T]) firstReceive(message key) *entry[T] {
	if e := q.first; e == nil || e.key == message {
		return e
	}
	return q.searchReceives(message)
}

func (q *queue[T]) searchReceives(message key) (oldest *entry[T]) {
	for e, passed := q.first, 0; q.indexed == 0; e, passed = e.next, passed+1 {
		if e == nil || e.key.takes(message) {
			return e
		}
		if passed == scanLimit {
			q.build(0)
		}
	}
	for p := range pattern(patterns) {
		if e := q.lookUp(0, message.as(p)); e != nil && (oldest == nil || e.order < oldest.order) {
			oldest = e
		}
	}
	return oldest
}

// firstMessage returns the oldest message that the receive takes.
func (q *queue[T]) firstMessage(receive key) *entry[T] {
	if e := q.first; e == nil || e.key == receive {
		return e
	}
	return q.searchMessages(receive)
}

func (q *queue[T]) searchMessages(receive key) *entry[T] {
	p := receive.pattern()
	for e, passed := q.first, 0; q.indexed>>p&1 == 0; e, passed = e.next, passed+1 {
		if e == nil || e.key.as(p) == receive {
			return e
		}
		if passed == scanLimit {
			q.build(p)
		}
	}
	return q.lookUp(p, receive)
}

func (q *queue[T]) bucket(p pattern, k key) **entry[T] {
	const goldenRatio = 0x9e3779b97f4a7c15
	i, _ := bits.Mul64(uint64(k.as(p))*goldenRatio, uint64(len(q.buckets[p])))
	return &q.buckets[p][i]
}

func (q *queue[T]) lookUp(p pattern, k key) *entry[T] {
	oldest := *q.bucket(p, k)
	for e := oldest; e != nil; {
		if e.key.as(p) == k {
			return e
		}
		if e = e.links[p].next; e == oldest {
			break
		}
	}
	return nil
}

// build makes the index of a pattern anew. Its buckets are empty, or too few.
func (q *queue[T]) build(p pattern) {
	if len(q.buckets[p]) < 2*q.length {
		q.buckets[p] = make([]*entry[T], 4*q.length)
	}
	q.indexed |= 1 << p
	for e := q.first; e != nil; e = e.next {
		q.link(p, e)
	}
}

func (q *queue[T]) index(e *entry[T]) {
	for p := range pattern(len(q.buckets)) {
		switch {
		case q.indexed>>p&1 == 0:
		case q.length > len(q.buckets[p]):
			q.build(p)
		default:
			q.link(p, e)
		}
	}
}

func (q *queue[T]) link(p pattern, e *entry[T]) {
	bucket, own := q.bucket(p, e.key), &e.links[p]
	if oldest := *bucket; oldest == nil {
		*bucket, own.prev, own.next = e, e, e
	} else {
		own.prev, own.next = oldest.links[p].prev, oldest
		own.prev.links[p].next, oldest.links[p].prev = e, e
	}
}

func (q *queue[T]) unindex(e *entry[T]) {
	for p := range pattern(len(q.buckets)) {
		if q.indexed>>p&1 == 0 {
			continue
		}
		bucket, own := q.bucket(p, e.key), &e.links[p]
		own.prev.links[p].next, own.next.links[p].prev = own.next, own.prev
		if own.next == e {
			*bucket = nil
		} else if *bucket == e {
			*bucket = own.next
		}
		if own.prev, own.next = nil, nil; q.length == 0 && len(q.buckets[p]) > keptBuckets {
			q.buckets[p] = nil
		}
	}
	if q.length == 0 {
		q.indexed = 0
	}
}

func (q *queue[T]) values(yield func(T) bool) {
	for e := q.first; e != nil && yield(e.value); e = e.next {
	}
}
