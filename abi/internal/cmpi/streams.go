package cmpi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// MPICH's streams, of which we have those of the CPU. There they spare threads a lock;
// here they only keep messages and polling functions apart. What is enqueued on one is done at once.

type streamObject struct {
	handle handle
}

func (c *call) stream(w Word) *streamObject { return lookup(c, &c.streams, w) }

func (l *Library) newStream(info mpi.Info) (handle, error) {
	if kind := info["type"]; kind != "" {
		return 0, mpierr.New(mpi.ErrUnsupportedOperation, "the stream is to be a %s, but ompi-go has no support for GPUs", kind)
	}
	s := new(streamObject)
	s.handle = l.streams.add(s)
	return s.handle, nil
}

func (c *call) freeStream(w Word) error {
	s := c.stream(c.handleAt(w))
	if c.err != nil {
		return c.err
	}
	if err := c.streams.release(s.handle); err != nil {
		return err
	}
	c.putHandle(w, MPIX_STREAM_NULL)
	return nil
}

// commStreams is what a communicator with streams has besides.
type commStreams struct {
	handles []handle // never changed

	mu    sync.Mutex
	lanes map[[2]int]*mpi.Comm // by the indices of the sender's and the receiver's stream
}

// inherited returns those of a duplicate. It takes a nil s.
func (s *commStreams) inherited() *commStreams {
	if s == nil {
		return nil
	}
	return &commStreams{handles: s.handles}
}

// free takes a nil s.
func (s *commStreams) free() (err error) {
	if s != nil {
		for _, lane := range s.lanes {
			err = cmp.Or(err, lane.Free())
		}
	}
	return err
}

func (c *call) withStreams(parent *commObject, streams ...int) (handle, error) {
	handles := mapped(streams, func(h int) handle { return handle(h) })
	made, err := parent.Dup() // even after a fault, since the other ranks wait
	if i := slices.IndexFunc(handles, func(h handle) bool { return c.streams.find(h) == nil }); err == nil && i >= 0 {
		err = cmp.Or(c.streams.unknown(handles[i]), made.Free())
	}
	if err != nil {
		return 0, err
	}
	comm := c.addComm(made, c.on)
	comm.streams = &commStreams{handles: handles}
	return comm.handle, nil
}

func (comm *commObject) streamAt(index int) (handle, error) {
	switch {
	case comm.streams == nil:
		return MPIX_STREAM_NULL, nil
	case index < 0 || index >= len(comm.streams.handles):
		return 0, mpierr.New(mpi.ErrArg, "there is no stream %d among the %d of the communicator", index, len(comm.streams.handles))
	}
	return comm.streams.handles[index], nil
}

// lane reads the indices of two streams, and returns the communicator of the messages from the one to the other.
func (c *call) lane(source, destination Word) *mpi.Comm {
	comm, from, to := c.within, int(source), int(destination)
	s := comm.streams
	switch {
	case s == nil:
		c.fail(mpierr.New(mpi.ErrComm, "the communicator has no streams"))
		return nil
	case from < 0 || to < 0:
		c.fail(mpierr.New(mpi.ErrArg, "the indices of streams, %d and %d, must not be negative", from, to))
		return nil
	case from == 0 && to == 0:
		return comm.Comm
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [2]int{from, to}
	if s.lanes == nil {
		s.lanes = map[[2]int]*mpi.Comm{}
	}
	if s.lanes[key] == nil {
		s.lanes[key] = raw.Lane(comm.Comm, from<<32|to)
	}
	return s.lanes[key]
}
