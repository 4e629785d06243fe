package cmpi

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// generalized is the application's side of a request from MPI_Grequest_start.
type generalized struct {
	query, free, cancel, extra Word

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

func (l *Library) letGo(r *requestObject) error {
	g := r.general
	if g.holders.Add(-1) > 0 {
		return nil
	}
	l.requests.recycle(r)
	return callbackError(l.host.FreeRequest(g.free, g.extra))
}

// report has the application describe a request that is complete. It takes a nil s.
func (g *generalized) report(host Host, s *status) error {
	g.status.empty()
	code := host.QueryRequest(g.query, g.extra, addressOf(&g.status))
	if s != nil {
		g.status.code = s.code
		*s = g.status
	}
	return callbackError(code)
}
