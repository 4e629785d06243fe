package mpi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// child returns an intracommunicator made from c. It needs the lock.
func (c *Comm) child(context uint64, rank int, members ranks.List) *Comm {
	made := c.session.newComm("", context, rank, members)
	c.team.adopt(made)
	return made
}

// derive returns a communicator made from c: an intercommunicator, if it has remote ranks.
func (c *Comm) derive(context uint64, rank int, members, remote ranks.List) *Comm {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	made := c.child(context, rank, members)
	if remote.Len() > 0 {
		made.setRemote(remote)
	}
	return made
}

// Dup returns a communicator with the ranks and the topology of c, and those
// attributes that their Keyval copies. Hints are not inherited.
func (c *Comm) Dup() (*Comm, error) { return c.dup(nil, "Dup") }

// DupWithInfo is Dup with hints for the new communicator.
func (c *Comm) DupWithInfo(info Info) (*Comm, error) { return c.dup(info, "DupWithInfo") }

// Idup starts a Dup. The communicator can be used once the request is complete.
// It is nil if the call could not start.
func (c *Comm) Idup() (*Comm, Request) { return c.idup(nil, "Idup") }

// IdupWithInfo starts a DupWithInfo.
func (c *Comm) IdupWithInfo(info Info) (*Comm, Request) { return c.idup(info, "IdupWithInfo") }

func (c *Comm) dup(info Info, call string) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	all, err := c.everyone()
	if err != nil {
		return nil, c.report(call, err)
	}
	context := c.session.instance.Contexts.New()
	if err := all.Bcast(Ptr(&context), 0); err != nil {
		return nil, c.report(call, err)
	}
	made, err := c.clone(context, info)
	return made, c.report(call, err)
}

var errNotReady = mpierr.New(ErrComm, "the communicator is not ready: wait for the request of Idup or Ishrink")

func (c *Comm) idup(info Info, call string) (*Comm, Request) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	all, err := c.everyone()
	if err != nil {
		return nil, c.finished(call, err)
	}
	s := c.session
	context := s.instance.Contexts.New()
	provisional := context // the broadcast may overwrite context at any time
	request := all.start(call, new(arguments).bcast(all, Ptr(&context), 0))
	made, err := c.clone(provisional, info)
	if err != nil {
		return nil, c.finished(call, err)
	}

	s.engine.Lock()
	defer s.engine.Unlock()
	made.setErr(errNotReady)
	request.after(func(err error) {
		if made.err() == errNotReady { //nolint:errorlint // otherwise it has been freed
			made.context = context
			made.setErr(cmp.Or(mpierr.In(inner, err), made.revocation()))
		}
	})
	return made, request
}

func (c *Comm) clone(context uint64, info Info) (*Comm, error) {
	made := c.derive(context, c.rank, c.members, c.RemoteGroup().members)
	made.topology, made.info = c.topology, maps.Clone(info)
	if err := c.attrs.copyTo(&made.attrs, made); err != nil {
		_ = made.attrs.discard() // the first error is the one that matters
		_ = made.Free()
		return nil, err
	}
	return made, nil
}

// Create returns a communicator of the ranks in group, or nil to a rank that is
// not in it. All ranks of c call it. The members of a group all give that group,
// and other ranks give a disjoint or an empty one, or the same. On an
// intercommunicator each side gives one group of its own ranks.
func (c *Comm) Create(group Group) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	own := splitRecord{Color: Undefined}
	inParent, fault := c.ranksOf(group)
	if own.Key = slices.Index(inParent, c.Rank()); own.Key >= 0 {
		own.Color = 0
		if !c.inter {
			own.Color, own.Digest = inParent[0], digest(inParent)
		}
	}
	made, err := c.split(own, fault)
	if made != nil && made.Group().Compare(group) != Ident {
		_ = made.Free()
		made, err = nil, mpierr.New(ErrNotSame, "not all members of the group gave this group")
	}
	return made, c.report("Create", err)
}

// CreateGroup is a Create that only the members of group call; to others it
// returns nil at once. The tag tells apart calls that are under way on c at the
// same time, and has nothing to do with the tags of messages.
func (c *Comm) CreateGroup(group Group, tag int) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := c.createGroup(group, tag)
	return made, c.report("CreateGroup", err)
}

func (c *Comm) createGroup(group Group, tag int) (*Comm, error) {
	if err := cmp.Or(c.needIntra(), c.checkSend(Buffer{}, ProcNull, tag)); err != nil {
		return nil, err
	}
	inParent, err := c.ranksOf(group)
	rank := slices.Index(inParent, c.rank)
	if rank < 0 {
		return nil, err
	}
	shadow, err := c.shadow()
	if err != nil {
		return nil, err
	}
	context, err := shadow.spreadContext(inParent, rank, tag)
	if err != nil {
		return nil, err
	}
	return c.derive(context, rank, group.members, ranks.List{}), nil
}

// spreadContext returns a new context to some ranks of c, of which the caller has the given index.
func (c *Comm) spreadContext(among []int, index, tag int) (context uint64, err error) {
	// The first one's goes down a binary tree. After a failure, 0 does.
	context = c.session.instance.Contexts.New()
	if index > 0 {
		if _, err = c.Recv(Ptr(&context), among[(index-1)/2], tag); err != nil {
			context = 0
		}
	}
	for below := 2*index + 1; below < min(2*index+3, len(among)); below++ {
		err = cmp.Or(err, c.Send(Ptr(&context), among[below], tag))
	}
	if err == nil && context == 0 {
		err = cmp.Or(c.usable(), c.session.failedMember(Group{members: c.members.Pick(among)}))
	}
	return context, err
}

// ranksOf returns the rank in c of each member of group.
func (c *Comm) ranksOf(group Group) ([]int, error) {
	whole := c.Group()
	index := whole.members.Index()
	inParent := make([]int, group.Size())
	for rank := range inParent {
		var found bool
		if inParent[rank], found = index[group.members.Member(rank)]; !found {
			return nil, mpierr.New(ErrGroup, "rank %d of the group is not in the communicator", rank)
		}
	}
	return inParent, nil
}

// needIntra returns why c is no intracommunicator that can be used, or nil.
func (c *Comm) needIntra() error {
	if c.IsInter() {
		return mpierr.New(ErrComm, "this call does not take an intercommunicator; Merge it first")
	}
	return c.usable()
}
