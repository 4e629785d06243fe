package cmpi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// sessionObject is C's session. It only knows what has been made from it; see life.go.
type sessionObject struct {
	object
	shared *mpi.Session
	level  string
	buffer bsendBuffer
}

// owner reads a session's handle. The name session is taken by that of package mpi.
func (c *call) owner(w Word) *sessionObject {
	s := lookup(c, &c.sessions, w)
	if s != nil {
		c.on = &s.object
	}
	return s
}

func (c *call) putOwner(w Word, s *sessionObject) { c.putHandle(w, s.handle) }

// useHandler has the call's errors go to a handler that it was given, since it has no object yet.
func (c *call) useHandler(null handle, handler *handlerObject) {
	on := &object{handle: null, owner: c.on.ownerOf()}
	on.handler.Store(handler)
	c.on = on
}

// ownerOf takes a nil o.
func (o *object) ownerOf() *sessionObject {
	if o == nil {
		return nil
	}
	return o.owner
}

const threadLevelHint = "thread_level"

func (c *call) startSession(info mpi.Info, handler *handlerObject) (*sessionObject, error) {
	c.useHandler(MPI_SESSION_NULL, handler)
	level := cmp.Or(info[threadLevelHint], threadLevels[MPI_THREAD_MULTIPLE])
	if !slices.Contains(threadLevels[:], level) {
		return nil, mpierr.New(mpi.ErrInfoValue, "the hint %s is %q, and not one of %q", threadLevelHint, level, threadLevels)
	}
	c.life.mu.Lock()
	defer c.life.mu.Unlock()
	if err := c.enter(); err != nil {
		return nil, err
	}
	c.life.lingers.Store(true)
	c.facts.threadLevel = MPI_THREAD_MULTIPLE
	s := &sessionObject{object: object{kind: sessionKind}, shared: c.session.Load(), level: level}
	s.owner, s.buffer = s, bsendBuffer{new(attachedBuffer), c.foreign.NewPool()}
	s.handler.Store(handler)
	s.handle = c.sessions.add(s)
	return s, nil
}

// finalizeSession waits for nobody but the receivers of its buffered sends.
func (l *Library) finalizeSession(s *sessionObject) error {
	if !s.free() {
		return l.sessions.unknown(s.handle)
	}
	return cmp.Or(s.buffer.pool.Detach(), l.freeCommsOf(s), l.sessions.release(s.handle), l.release(1))
}

// freeCommsOf frees those that the program has left of a session, or with nil of the world model.
func (l *Library) freeCommsOf(s *sessionObject) (err error) {
	for comm := range l.comms.all {
		if comm.owner == s && !comm.freed.Load() {
			err = cmp.Or(err, l.freeComm(comm))
		}
	}
	return err
}

func (s *sessionObject) info() mpi.Info {
	return mpi.Info{threadLevelHint: s.level, "mpi_memory_alloc_kinds": "mpi,system"}
}

func (s *sessionObject) psetCount() (int, error) {
	names, err := s.shared.Psets()
	return len(names), err
}

// nthPset is given the room at length. If that is 0, it leaves there the room that the name takes.
func (s *sessionObject) nthPset(n int, length, to Word) error {
	names, err := s.shared.Psets()
	switch {
	case err != nil:
		return err
	case length == 0:
		return errNull
	case n < 0 || n >= len(names):
		return mpierr.New(mpi.ErrArg, "there is no process set %d among %d", n, len(names))
	}
	putString(to, int(*at[int32](length)), names[n])
	*at[int32](length) = int32(len(names[n]) + 1)
	return nil
}

// pset takes a name in any case, as other libraries do.
func (s *sessionObject) pset(name string) (mpi.Group, error) {
	for _, known := range []string{mpi.PsetWorld, mpi.PsetSelf} {
		if strings.EqualFold(name, known) {
			name = known
		}
	}
	return s.shared.Group(name)
}

func (s *sessionObject) psetInfo(name string) (mpi.Info, error) {
	group, err := s.pset(name)
	return mpi.Info{"mpi_size": strconv.Itoa(group.Size())}, err
}

// fromGroups makes a communicator that has no parent.
func (c *call) fromGroups(info mpi.Info, handler *handlerObject, create func(*mpi.Session) (*mpi.Comm, error)) (*mpi.Comm, error) {
	c.useHandler(MPI_COMM_NULL, handler)
	if err := c.running(); err != nil {
		return nil, err
	}
	made, err := create(c.session.Load())
	if made == nil {
		return nil, err
	}
	return made, made.SetInfo(info)
}

func (c *call) commFromGroup(group *groupObject, tag string, info mpi.Info, handler *handlerObject) (*mpi.Comm, error) {
	return c.fromGroups(info, handler, func(s *mpi.Session) (*mpi.Comm, error) { return s.CommFromGroup(group.Group, tag) })
}

// intercommFromGroups reads the remote group only on the leader.
func (c *call) intercommFromGroups(local *groupObject, leader int, remote handle, remoteLeader int,
	tag string, info mpi.Info, handler *handlerObject,
) (*mpi.Comm, error) {
	var others mpi.Group // if it stays empty, the call fails on all ranks
	if found := c.groups.find(remote); found != nil {
		others = found.Group
	}
	return c.fromGroups(info, handler, func(s *mpi.Session) (*mpi.Comm, error) {
		if remote == MPI_GROUP_EMPTY {
			return nil, nil //nolint:nilnil // either empty group gives the null handle
		}
		return s.IntercommFromGroups(local.Group, leader, others, remoteLeader, tag)
	})
}
