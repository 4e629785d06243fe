package cmpi

import (
	"runtime"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// generalized is the application's side of a request from MPI_Grequest_start.
type generalized struct {
	query, free, cancel, extra Word
	fortran                    bool

	complete  func(error)
	completed atomic.Bool
	holders   atomic.Int32 // MPI_Grequest_complete and the application each let go once, in any order
	status    status       // for query to fill; the caller's may be ignored
}

func (c *call) startGeneralized(query, free, cancel, extra Word) (handle, error) {
	if query == 0 || free == 0 || cancel == 0 {
		return 0, errNull
	}
	if err := c.running(); err != nil {
		return 0, err
	}
	r := c.requests.take()
	r.general = &generalized{query: query, free: free, cancel: cancel, extra: extra}
	r.general.holders.Store(2)
	r.Request, r.general.complete = c.session.Load().NewRequest()
	r.state = pending
	return r.handle, nil
}

func (l *Library) completeGeneralized(r *requestObject) error {
	g := r.general
	if g == nil || g.completed.Swap(true) {
		return mpierr.New(mpi.ErrRequest, "only a request from MPI_Grequest_start can be completed, and only once")
	}
	defer g.complete(nil)
	return l.letGo(r)
}

// letGo drops one holder of r. After the last, it calls the program's free function.
func (l *Library) letGo(r *requestObject) error {
	g := r.general
	if g.holders.Add(-1) > 0 {
		return nil
	}
	l.recycle(r)
	return g.call(l.host, g.free)
}

// report has the application describe a request that is complete. It takes a nil s.
func (g *generalized) report(host Host, s *status) error {
	g.status.empty()
	err := g.call(host, g.query, addressOf(&g.status))
	if s != nil {
		g.status.code = s.code
		*s = g.status
	}
	return err
}

func (g *generalized) askToCancel(host Host) error {
	complete := flag(g.completed.Load())
	if !g.fortran {
		return g.call(host, g.cancel, Word(complete))
	}
	cell := newCells(Word(complete))
	defer runtime.KeepAlive(cell)
	return g.call(host, g.cancel, cell.address(0))
}

// call passes the extra state first. Fortran's subroutines give their code in one more argument.
func (g *generalized) call(host Host, fn Word, more ...Word) error {
	arguments := [8]Word{g.extra}
	n := 1 + copy(arguments[1:], more)
	if !g.fortran {
		return callbackError(host.Call(fn, arguments))
	}
	code := newCells()
	arguments[n] = code.address(0)
	host.Call(fn, arguments)
	return callbackError(code.int(0))
}

func (r *requestObject) useFortran() error {
	if r.general == nil {
		return mpierr.New(mpi.ErrRequest, "the request is not from MPI_Grequest_start")
	}
	r.general.fortran = true
	return nil
}
