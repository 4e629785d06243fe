package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// Shape is a kind of tree. It is given a subtree as the number of ranks in it,
// with the top one first, and returns the size of the child's subtree that
// starts at the given place, from 1 on.
//
// So every subtree is a run of ranks, counted on from the root. That lets one
// message carry a subtree's blocks, and a reduction keep rank order.
type Shape func(size, place int, isRoot bool, t Tuning) int

// Flat makes every rank a child of the root.
func Flat(_, _ int, _ bool, _ Tuning) int { return 1 }

// Pipeline is one chain.
func Pipeline(size, _ int, _ bool, _ Tuning) int { return size - 1 }

// Chains hangs Fanout chains from the root.
func Chains(size, _ int, isRoot bool, t Tuning) int {
	if isRoot {
		return (size-2)/max(t.Fanout, 1) + 1
	}
	return size - 1
}

// Binary gives each rank two children.
func Binary(size, _ int, _ bool, _ Tuning) int { return size / 2 }

// Binomial doubles the ranks reached in each round.
func Binomial(_, place int, _ bool, _ Tuning) int { return place }

// Knomial multiplies the ranks reached in each round by Fanout.
func Knomial(_, place int, _ bool, t Tuning) int {
	radix, span := max(t.Fanout, 2), 1
	for span <= place/radix {
		span *= radix
	}
	return span
}

// subtree is a run of ranks that starts with its top one, and may go round the end.
type subtree struct{ top, size int }

// tree is one rank's place in a tree.
type tree struct {
	subtree
	parent   int // NoRank at the root
	children []subtree
}

func (shape Shape) tree(c *coll.Call, root int, t Tuning) tree {
	me := mod(c.Rank-root, c.Size)
	top, size, parent := 0, c.Size, coll.NoRank
	for top != me {
		place, span := 1, shape(size, 1, top == 0, t)
		for top+place+span <= me {
			place += span
			span = shape(size, place, top == 0, t)
		}
		top, size, parent = top+place, min(span, size-place), top
	}
	node := tree{subtree: subtree{c.Rank, size}, parent: parent}
	if parent != coll.NoRank {
		node.parent = (parent + root) % c.Size
	}
	for place := 1; place < size; {
		span := min(shape(size, place, me == 0, t), size-place)
		node.children = append(node.children, subtree{(c.Rank + place) % c.Size, span})
		place += span
	}
	return node
}
