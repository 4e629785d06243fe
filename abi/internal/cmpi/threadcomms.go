package cmpi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// threadcomm is MPICH's communicator whose ranks are threads. To each thread that has
// started it, its handle means one of the communicators of a call of Threads.
type threadcomm struct {
	handle handle
	end    chan struct{} // closed to have that call return
	result chan error

	mu    sync.Mutex
	ranks []threadRank
}

type threadRank struct {
	comm   *commObject
	thread Word // 0 while no thread has it
}

func (c *call) newThreadcomm(parent *commObject, n int) (handle, error) {
	t := &threadcomm{end: make(chan struct{}), result: make(chan error, 1)}
	comms := make(chan *mpi.Comm)
	go func() {
		t.result <- parent.Threads(n, func(tc *mpi.Comm) error {
			comms <- tc
			<-t.end
			return nil
		})
	}()
	for len(t.ranks) < max(n, 1) {
		select {
		case tc := <-comms:
			t.ranks = append(t.ranks, threadRank{comm: c.addComm(tc, c.on)})
		case err := <-t.result:
			return 0, err
		}
	}
	slices.SortFunc(t.ranks, func(a, b threadRank) int { return a.comm.Rank() - b.comm.Rank() })
	c.facts.threadLevel = MPI_THREAD_MULTIPLE // whatever MPI_Init was asked for
	t.handle = c.threadcomms.add(t)
	return t.handle, nil
}

func (c *call) threadcomm(w Word) *threadcomm {
	t := lookup(c, &c.threadcomms, w)
	if t != nil {
		c.on = &t.ranks[0].comm.object
	}
	return t
}

// heldBy returns nil if the thread has no rank. It needs mu.
func (t *threadcomm) heldBy(thread Word) *threadRank {
	if i := slices.IndexFunc(t.ranks, func(r threadRank) bool { return r.thread == thread }); i >= 0 {
		return &t.ranks[i]
	}
	return nil
}

func (t *threadcomm) start(thread Word) error {
	t.mu.Lock()
	rank, started := t.heldBy(0), t.heldBy(thread) != nil
	if rank != nil && !started {
		rank.thread = thread
	}
	t.mu.Unlock()
	if rank == nil || started {
		return mpierr.New(mpi.ErrComm, "the communicator is for %d threads of this process, each of which starts it once", len(t.ranks))
	}
	return rank.comm.Barrier()
}

func (t *threadcomm) own(thread Word) (*threadRank, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if rank := t.heldBy(thread); rank != nil {
		return rank, nil
	}
	return nil, mpierr.New(mpi.ErrComm, "this thread has not called MPIX_Threadcomm_start on the communicator")
}

func (t *threadcomm) finish(thread Word) error {
	rank, err := t.own(thread)
	if err != nil {
		return err
	}
	err = cmp.Or(rank.comm.DeleteAttributes(), rank.comm.Barrier())
	t.mu.Lock()
	defer t.mu.Unlock()
	rank.thread = 0
	return err
}

func (l *Library) freeThreadcomm(t *threadcomm) (err error) {
	for _, rank := range t.ranks {
		err = cmp.Or(err, l.freeComm(rank.comm))
	}
	close(t.end)
	return cmp.Or(err, <-t.result, l.threadcomms.release(t.handle))
}

// threadsComm is for a handle that names no ordinary communicator.
func (c *call) threadsComm(h handle) *commObject {
	t := c.threadcomms.find(h)
	if t == nil {
		c.fail(c.comms.unknown(h))
		return nil
	}
	rank, err := t.own(c.host.Thread())
	if c.fail(err); err != nil {
		return nil
	}
	return rank.comm
}

func (c *call) isThreadcomm(h handle) (bool, error) {
	if c.threadcomms.find(h) != nil {
		return true, nil
	}
	return false, errorOf(c.comms.get(h))
}
