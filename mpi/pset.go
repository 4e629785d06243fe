package mpi

import (
	"cmp"
	"strings"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// The process sets that every job has.
const (
	PsetWorld = core.PsetWorld
	PsetSelf  = core.PsetSelf
)

// Psets returns the names of the process sets, in the same order on all ranks:
// PsetWorld, PsetSelf, "ompi-go://node/N" for each node, and "ompi-go://app/N" for
// each program of "mpirun-go A : B". Both are counted from 0.
func (s *Session) Psets() ([]string, error) {
	psets, err := s.psets()
	var names []string
	for _, pset := range psets {
		names = append(names, pset.Name)
	}
	return names, s.report("Psets", err)
}

// Group returns the ranks of a process set, in the order of World. The caller need not be among them.
func (s *Session) Group(pset string) (Group, error) {
	psets, err := s.psets()
	for _, p := range psets {
		if strings.EqualFold(p.Name, pset) {
			return Group{p.Members, s.self.identity()}, nil
		}
	}
	return Group{}, s.report("Group", cmp.Or[error](err, mpierr.New(ErrArg, "there is no process set %.100q; Psets lists them", pset)))
}

func (s *Session) psets() ([]core.Pset, error) {
	if err := s.usable(); err != nil {
		return nil, err
	}
	psets, err := s.instance.Psets()
	if err != nil {
		return nil, err
	}
	return psets, nil
}

// CommFromGroup returns a communicator of the ranks in group. Only they call it, each in any
// of its sessions; to others it returns nil at once. They all give the same tag, which tells
// apart calls that are under way at the same time, so a library should put its name in it.
func (s *Session) CommFromGroup(group Group, tag string) (*Comm, error) {
	if r := s.World().recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := s.commFromGroup(group, "intra "+tag)
	return made, s.report("CommFromGroup", err)
}

func (s *Session) commFromGroup(group Group, tag string) (*Comm, error) {
	bootstrap, err := s.bootstrapComm(group.members, tag)
	if bootstrap == nil {
		return nil, err
	}
	defer bootstrap.Free() //nolint:errcheck // it has no attributes
	everyone := make([]int, group.Size())
	for rank := range everyone {
		everyone[rank] = rank
	}
	context, err := bootstrap.spreadContext(everyone, bootstrap.rank, 0)
	if err != nil {
		return nil, err
	}
	made := bootstrap.derive(context, bootstrap.rank, group.members, ranks.List{})
	return made, made.awaitTies()
}

// bootstrapComm returns a communicator for the library's own messages, which its members
// make without a word to each other. It is nil if the caller is none of them.
func (s *Session) bootstrapComm(members ranks.List, tag string) (*Comm, error) {
	if err := s.usable(); err != nil {
		return nil, err
	}
	if members.HasThreads() {
		return nil, mpierr.New(ErrGroup, "the group holds goroutines of Threads; use CreateGroup for those")
	}
	for rank := range members.Len() {
		if members.Proc(rank) >= s.instance.Procs.Len() {
			return nil, mpierr.New(ErrGroup, "rank %d of the group is unknown to this session", rank)
		}
	}
	rank := members.Rank(s.instance.Rank)
	if rank < 0 {
		return nil, nil
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.newComm("a group", s.instance.Rendezvous(tag, members)+contextsPerComm, rank, members), nil
}

// IntercommFromGroups returns an intercommunicator of two groups that share no process. The
// ranks of both call it, each side with its own group as local, and all with the same tag.
// The remote group and its leader count only on the local leader. If local is empty, it returns nil.
func (s *Session) IntercommFromGroups(local Group, localLeader int, remote Group, remoteLeader int, tag string) (*Comm, error) {
	if r := s.World().recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := s.intercommFromGroups(local, localLeader, remote, remoteLeader, "inter "+tag)
	return made, s.report("IntercommFromGroups", err)
}

func (s *Session) intercommFromGroups(local Group, localLeader int, remote Group, remoteLeader int, tag string) (*Comm, error) {
	own, err := s.commFromGroup(local, tag)
	if own == nil || err != nil {
		return nil, err
	}
	defer own.Free() //nolint:errcheck // it has no attributes
	var leaders *Comm
	if own.rank == localLeader {
		leaders, err = s.pairWith(remote, remoteLeader, tag)
		defer leaders.Free() //nolint:errcheck // likewise
	}
	defer own.beginSteps().endSteps()
	return own.intercommCreate(localLeader, leaderLine{comm: leaders, other: 1 - leaders.Rank(), fault: err})
}

// pairWith returns a bootstrapComm of this process and one of a group.
func (s *Session) pairWith(group Group, rank int, tag string) (*Comm, error) {
	if err := checkRank(rank, group.Size()); err != nil {
		return nil, mpierr.New(ErrRank, "the remote leader: %w", err)
	}
	pair := []int{s.instance.Rank, group.members.Proc(rank)}
	switch {
	case pair[0] == pair[1]:
		return nil, mpierr.New(ErrGroup, "both groups hold the local leader")
	case pair[1] < s.instance.Procs.Len() && s.instance.Procs.Before(pair[1], pair[0]):
		pair[0], pair[1] = pair[1], pair[0]
	}
	return s.bootstrapComm(ranks.Of(pair), "leaders "+tag)
}
