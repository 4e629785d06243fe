package btltest

import (
	"fmt"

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
	spy     *spy
	route   route
	remote  btl.Remote
	atomics btl.Atomics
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
	return l.answered(l.lendTo(fmt.Sprint("frame ", h.ID), inner, func(out btl.Loan) bool { return l.inner.Lend(h, payload, out) }))
}

// lendTo keeps the account of a loan that offer gives to the BTL.
func (e *endpoint) lendTo(subject string, inner btl.Loan, offer func(btl.Loan) bool) bool {
	j, out := e.spy.rank.job, &loan{endpoint: e, inner: inner, subject: subject}
	j.update(func() { j.stream(e.route).loans++ })
	accepted := offer(out)
	if !accepted && !out.end() {
		j.report("%v, the loan of %s was returned, though it was refused", e.route, subject)
	}
	return accepted
}

type loan struct {
	*endpoint
	inner   btl.Loan
	subject string
	ended   bool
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
		l.spy.rank.job.report("%v, the loan of %s was returned twice, or after it was refused", l.route, l.subject)
	}
}

// The spy passes the remote-memory side on, as far as the BTL has one.

func (s *spy) Register(memory []byte) (btl.Region, error) {
	if registrar, ok := s.Component.(btl.Registrar); ok {
		return registrar.Register(memory)
	}
	return nil, fmt.Errorf("its endpoint is a btl.Remote, but its component, a %T, is no btl.Registrar", s.Component)
}

func (s *spy) Offer(memory []byte) (btl.Region, error) {
	if offerer, ok := s.Component.(btl.Offerer); ok {
		return offerer.Offer(memory)
	}
	return s.Register(memory)
}

func (e *endpoint) RemoteLimits() (limits btl.RemoteLimits, err error) {
	var ok bool
	if e.remote, ok = e.Endpoint.(btl.Remote); !ok {
		return limits, fmt.Errorf("%T is no btl.Remote", e.Endpoint)
	}
	limits, err = e.remote.RemoteLimits()
	if e.atomics, ok = e.Endpoint.(btl.Atomics); !ok && limits.Atomic32|limits.Atomic64 != 0 {
		e.spy.rank.job.report("its limits list atomic operations, but %T is no btl.Atomics", e.Endpoint)
		limits.Atomic32, limits.Atomic64 = 0, 0
	}
	if err == nil && limits.Size < btl.MinFrame {
		e.spy.rank.job.report("its limit for an access is %d bytes, less than %d", limits.Size, btl.MinFrame)
	}
	return limits, err
}

func (e *endpoint) Put(data []byte, to btl.Address, loan btl.Loan) bool {
	return e.lendTo("a Put", loan, func(l btl.Loan) bool { return e.remote.Put(data, to, l) })
}

func (e *endpoint) Get(data []byte, from btl.Address, loan btl.Loan) bool {
	return e.lendTo("a Get", loan, func(l btl.Loan) bool { return e.remote.Get(data, from, l) })
}

func (e *endpoint) Flush(loan btl.Loan) bool { return e.lendTo("a Flush", loan, e.remote.Flush) }

func (e *endpoint) Atomic(a btl.Atomic, before []byte, at btl.Address, loan btl.Loan) bool {
	return e.lendTo("an Atomic", loan, func(l btl.Loan) bool { return e.atomics.Atomic(a, before, at, l) })
}
