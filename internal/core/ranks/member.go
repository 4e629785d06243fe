package ranks

// Member is the identity of a rank, which stays the same in every group that it
// is in.
type Member struct {
	Proc   int
	Thread int // tells the ranks of one process apart; 0 for the process itself
}

// OfMembers returns a List of the given members.
func OfMembers(members []Member) List {
	procs := make([]int, len(members))
	var threads []int32
	for rank, m := range members {
		procs[rank] = m.Proc
		if m.Thread != 0 {
			if threads == nil {
				threads = make([]int32, len(members))
			}
			threads[rank] = int32(m.Thread)
		}
	}
	l := Of(procs)
	l.threads = threads
	return l
}

// Member returns the identity of a rank, which must be in range.
func (l *List) Member(rank int) Member {
	m := Member{Proc: l.Proc(rank)}
	if l.threads != nil {
		m.Thread = int(l.threads[rank])
	}
	return m
}

// HasThreads reports whether some members are goroutines.
func (l *List) HasThreads() bool { return l.threads != nil }

// Members returns the members in a new slice.
func (l *List) Members() []Member {
	members := make([]Member, l.n)
	for rank := range members {
		members[rank] = l.Member(rank)
	}
	return members
}

// Pick returns the List of the given ranks, which must be in range.
func (l *List) Pick(ranks []int) List {
	members := make([]Member, len(ranks))
	for i, rank := range ranks {
		members[i] = l.Member(rank)
	}
	return OfMembers(members)
}

// Index returns the rank of each member.
func (l *List) Index() map[Member]int {
	index := make(map[Member]int, l.n)
	for rank := range l.n {
		index[l.Member(rank)] = rank
	}
	return index
}
