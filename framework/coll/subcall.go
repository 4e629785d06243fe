package coll

// SubCall is an operation on another subgroup, as a step of a schedule. Every
// member of that subgroup, and no other rank, has such a step. Its fields mean
// what those of a [Call] do; the operator is that of the call that it is part of.
type SubCall struct {
	_ struct{}

	Op Op // any but a neighbourhood one

	// Group has a higher index than the caller's subgroup, so that nesting ends.
	Group Group

	InPlace                bool
	Root                   int
	Bytes                  int
	SendCounts, RecvCounts []int

	// Send and Recv become the spaces of the sub-call, and have just their size.
	Send, Recv Range
}
