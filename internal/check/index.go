package check

import "math/rand/v2"

// interval is the addresses from one up to another.
type interval struct{ from, to int }

// index finds claims by address, since a program may have thousands of requests
// pending. It is a treap whose nodes know how far their subtrees reach.
type index struct {
	root   *Claim
	serial uint64
}

type node struct {
	interval    // from the first run to the last
	serial      uint64
	priority    uint32
	reach       int
	left, right *Claim
}

func (c *Claim) before(other *Claim) bool {
	return c.from < other.from || c.from == other.from && c.serial < other.serial
}

// with gives c its children, and returns it.
func (c *Claim) with(left, right *Claim) *Claim {
	c.left, c.right, c.reach = left, right, c.to
	for _, child := range [...]*Claim{left, right} {
		if child != nil {
			c.reach = max(c.reach, child.reach)
		}
	}
	return c
}

// split returns the claims before and after at, and leaves that out.
func split(tree, at *Claim) (low, high *Claim) {
	switch {
	case tree == nil:
		return nil, nil
	case tree == at:
		return at.left, at.right
	case tree.before(at):
		low, high = split(tree.right, at)
		return tree.with(tree.left, low), high
	}
	low, high = split(tree.left, at)
	return low, tree.with(high, tree.right)
}

func join(low, high *Claim) *Claim {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	case low.priority > high.priority:
		return low.with(low.left, join(low.right, high))
	}
	return high.with(join(low, high.left), high.right)
}

func (x *index) insert(c *Claim) {
	x.serial++
	c.serial, c.priority = x.serial, rand.Uint32()
	low, high := split(x.root, c)
	x.root = join(join(low, c.with(nil, nil)), high)
}

func (x *index) remove(c *Claim) {
	x.root = join(split(x.root, c))
	c.left, c.right = nil, nil
}

// overlapping returns a claim that shares a byte with c, or nil.
func (x *index) overlapping(c *Claim) *Claim {
	candidates := maxCandidates
	return search(x.root, c, &candidates)
}

func search(tree, c *Claim, candidates *int) *Claim {
	if tree == nil || tree.reach <= c.from || *candidates <= 0 {
		return nil
	}
	if found := search(tree.left, c, candidates); found != nil || tree.from >= c.to {
		return found
	}
	if tree.to > c.from {
		if *candidates--; tree.shares(c) {
			return tree
		}
	}
	return search(tree.right, c, candidates)
}
