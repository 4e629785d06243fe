package ob1

import "github.com/ompi-go/ompi-go/framework/pml"

// scanLimit is how many entries a search passes before it indexes the queue.
const scanLimit = 32

// key is what matching looks at. A receive's source and tag may be pml.Any.
type key struct {
	context           uint64
	source, dest, tag int32
}

// pattern says which fields of a receive's key are wildcards.
type pattern int

const (
	anySource pattern = 1 << iota
	anyTag
	patterns = 4
)

// as returns the key of the receives of a pattern that take the message k.
func (k key) as(p pattern) key {
	if p&anySource != 0 {
		k.source = pml.Any
	}
	if p&anyTag != 0 {
		k.tag = pml.Any
	}
	return k
}

func (k *key) takes(message key) bool {
	return k.context == message.context && k.dest == message.dest &&
		(k.tag == message.tag || k.tag == pml.Any) && (k.source == message.source || k.source == pml.Any)
}

// queue holds posted receives, or unexpected messages, oldest first.
//
// A match is nearly always at the front, so a search starts as a plain scan. One
// that goes far puts all entries in an index, where each key has a chain in the
// same order. Entries are indexed oldest first, so a search looks in the index
// and then scans those that came since, and each entry is indexed at most once.
type queue[T any] struct {
	first, last *entry[T]
	unindexed   *entry[T] // the oldest that is not in the index
	index       map[key]*chainLink[T]
	indexed     uint64 // how many have ever been
}

type entry[T any] struct {
	key        key
	prev, next *entry[T]
	value      T
	chains     []chainLink[T] // its places in the index
	order      uint64         // among the indexed
}

// chainLink is part of a circular list, of which the index holds the oldest.
type chainLink[T any] struct {
	key        key
	entry      *entry[T]
	prev, next *chainLink[T]
}

func (q *queue[T]) empty() bool { return q.first == nil }

func (q *queue[T]) push(e *entry[T]) {
	e.prev, e.next = q.last, nil
	if q.last == nil {
		q.first = e
	} else {
		q.last.next = e
	}
	q.last = e
	if q.unindexed == nil {
		q.unindexed = e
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
	if q.unindexed == e {
		q.unindexed = e.next
	}
	if len(e.chains) > 0 {
		q.unchain(e)
	}
}

// removeFirst is remove for the first entry of a queue that has none in its index.
func (q *queue[T]) removeFirst() {
	next := q.first.next
	if q.first, q.unindexed = next, next; next == nil {
		q.last = nil
	} else {
		next.prev = nil
	}
}

// firstReceive returns the oldest receive that takes the message.
func (q *queue[T]) firstReceive(message key) *entry[T] {
	if e := q.first; e == nil || e.key.takes(message) {
		return e
	}
	return q.searchReceives(message)
}

func (q *queue[T]) searchReceives(message key) *entry[T] {
	var oldest *entry[T]
	if len(q.index) > 0 {
		for p := range pattern(patterns) {
			if link := q.index[message.as(p)]; link != nil && (oldest == nil || link.entry.order < oldest.order) {
				oldest = link.entry
			}
		}
	}
	for e, passed := q.unindexed, 0; oldest == nil && e != nil; e, passed = e.next, passed+1 {
		if passed == scanLimit {
			q.indexAll(1)
			return q.searchReceives(message)
		}
		if e.key.takes(message) {
			return e
		}
	}
	return oldest
}

// firstMessage returns the oldest message that the receive takes.
func (q *queue[T]) firstMessage(receive key) *entry[T] {
	if len(q.index) > 0 {
		if link := q.index[receive]; link != nil {
			return link.entry
		}
	}
	for e, passed := q.unindexed, 0; e != nil; e, passed = e.next, passed+1 {
		if passed == scanLimit {
			q.indexAll(patterns)
			return q.firstMessage(receive)
		}
		if receive.takes(e.key) {
			return e
		}
	}
	return nil
}

// indexAll indexes the remaining entries under the first n patterns: a receive
// under just its own key, a message under that of every receive that takes it.
func (q *queue[T]) indexAll(n int) {
	if q.index == nil {
		q.index = map[key]*chainLink[T]{}
	}
	for e := q.unindexed; e != nil; e = e.next {
		q.indexed++
		e.order = q.indexed
		if cap(e.chains) < n {
			e.chains = make([]chainLink[T], n)
		}
		e.chains = e.chains[:n]
		for p := range pattern(n) {
			link := &e.chains[p]
			*link = chainLink[T]{key: e.key.as(p), entry: e, prev: link, next: link}
			if oldest := q.index[link.key]; oldest == nil {
				q.index[link.key] = link
			} else {
				link.prev, link.next = oldest.prev, oldest
				link.prev.next, oldest.prev = link, link
			}
		}
	}
	q.unindexed = nil
}

func (q *queue[T]) unchain(e *entry[T]) {
	for i := range e.chains {
		link := &e.chains[i]
		link.prev.next, link.next.prev = link.next, link.prev
		if link.next == link {
			delete(q.index, link.key)
		} else if q.index[link.key] == link {
			q.index[link.key] = link.next
		}
	}
	clear(e.chains)
	e.chains = e.chains[:0]
	// A map never shrinks, so one that has seen a flood is let go.
	if len(q.index) == 0 && q.indexed > 1024 {
		q.index, q.indexed = nil, 0
	}
}

func (q *queue[T]) values(yield func(T) bool) {
	for e := q.first; e != nil && yield(e.value); e = e.next {
	}
}
