package ob1

import (
	"cmp"
	"maps"
	"slices"
)

// address is one rank's end of one context.
type address struct {
	context uint64
	dest    int32
}

// matcher holds what waits at an address.
type matcher struct {
	address
	posted     queue[*operation]
	unexpected queue[*message]
}

func (q *matcher) empty() bool { return q.posted.empty() && q.unexpected.empty() }

const matcherBits = 6

// matchers finds the matcher of an address. Nobody says when a context ends, so an empty
// matcher is simply taken over by the next address that needs its slot.
type matchers struct {
	slots   [1 << matcherBits]*matcher
	evicted map[address]*matcher // none is empty
	spare   *matcher
}

// at returns a matcher that is good until the next call.
func (ms *matchers) at(context uint64, dest int32) *matcher {
	const goldenRatio = 0x9e3779b97f4a7c15
	slot := &ms.slots[(context+uint64(dest)<<32)*goldenRatio>>(64-matcherBits)]
	if q := *slot; q != nil && q.context == context && q.dest == dest {
		return q
	}
	return ms.load(slot, address{context, dest})
}

func (ms *matchers) load(slot **matcher, at address) *matcher {
	switch old := *slot; {
	case old == nil:
	case old.empty():
		ms.spare = old
	case ms.evicted == nil:
		ms.evicted = map[address]*matcher{old.address: old}
	default:
		ms.evicted[old.address] = old
	}
	q := ms.evicted[at]
	switch {
	case q != nil:
		delete(ms.evicted, at)
	case ms.spare != nil:
		q, ms.spare = ms.spare, nil
	default:
		q = new(matcher)
	}
	q.address, *slot = at, q
	return q
}

// all returns those that are not empty, in the order of their addresses.
func (ms *matchers) all() []*matcher {
	all := slices.AppendSeq(slices.Clone(ms.slots[:]), maps.Values(ms.evicted))
	all = slices.DeleteFunc(all, func(q *matcher) bool { return q == nil || q.empty() })
	slices.SortFunc(all, func(a, b *matcher) int {
		return cmp.Or(cmp.Compare(a.context, b.context), cmp.Compare(a.dest, b.dest))
	})
	return all
}

func (ms *matchers) receives(yield func(*operation) bool) {
	for _, q := range ms.all() {
		for o := range q.posted.values {
			if !yield(o) {
				return
			}
		}
	}
}

func (ms *matchers) messages(yield func(*message) bool) {
	for _, q := range ms.all() {
		for msg := range q.unexpected.values {
			if !yield(msg) {
				return
			}
		}
	}
}
