package btltest

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// spy stands between the router and the BTL, and enters in the account what is
// accepted, refused and returned.
type spy struct {
	btl.Component
	rank   *rank
	lends  [ranks]bool
	inside string // a call that must not call back, while it runs
}

func (s *spy) Start() error {
	if starter, ok := s.Component.(framework.Starter); ok {
		return starter.Start()
	}
	return nil
}

// enter notes that a call has begun, and returns what notes its end.
func (s *spy) enter(call string) (leave func()) {
	outer := s.inside
	s.inside = call
	return func() { s.inside = outer }
}

func (s *spy) AddProcs(peers []int) []btl.Route {
	defer s.enter("AddProcs")()
	routes := s.Component.AddProcs(peers)
	for i := range min(len(routes), len(peers)) {
		if routes[i].Endpoint == nil {
			continue
		}
		e := &endpoint{Endpoint: routes[i].Endpoint, spy: s, route: route{s.rank.rank, peers[i]}}
		routes[i].Endpoint = e
		if inner, ok := e.Endpoint.(btl.Lender); ok {
			routes[i].Endpoint, s.lends[peers[i]] = &lender{e, inner}, true
		}
	}
	return routes
}

type endpoint struct {
	btl.Endpoint
	spy   *spy
	route route
}

func (e *endpoint) Send(h *btl.Header, payload datatype.Data) bool {
	defer e.spy.enter("Send")()
	return e.answered(e.Endpoint.Send(h, payload))
}

func (e *endpoint) answered(accepted bool) bool {
	j := e.spy.rank.job
	j.update(func() {
		s := j.stream(e.route)
		if s.refused = !accepted; accepted {
			s.accepted++
		}
	})
	return accepted
}

type lender struct {
	*endpoint
	inner btl.Lender
}

func (l *lender) Lend(h *btl.Header, payload []byte, inner btl.Loan) bool {
	defer l.spy.enter("Lend")()
	j, out := l.spy.rank.job, &loan{endpoint: l.endpoint, inner: inner, id: h.ID}
	j.update(func() { j.stream(l.route).loans++ })
	accepted := l.inner.Lend(h, payload, out)
	if !accepted && !out.end() {
		j.report("%v, the loan of frame %d was returned, though Lend refused it", l.route, out.id)
	}
	return l.answered(accepted)
}

type loan struct {
	*endpoint
	inner btl.Loan
	id    uint32
	ended bool
}

// end reports whether the loan was still out.
func (l *loan) end() (was bool) {
	j := l.spy.rank.job
	j.update(func() {
		if was = !l.ended; was {
			l.ended = true
			j.stream(l.route).loans--
		}
	})
	return was
}

func (l *loan) Return(err error) {
	if l.end() {
		l.inner.Return(err)
	} else {
		l.spy.rank.job.report("%v, the loan of frame %d was returned twice, or after Lend had refused it", l.route, l.id)
	}
}
