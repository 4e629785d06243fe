package btl

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Handler takes the frames of one kind.
type Handler interface {
	// Deliver handles a frame, and keeps neither h nor the payload. If the
	// payload is memory that Place gave, it is where it belongs already.
	Deliver(peer int, h *Header, payload []byte)

	// Place returns the memory for which a payload of n bytes is bound, or nil.
	// It changes nothing: the frame is delivered later all the same.
	Place(peer int, h *Header, n int) []byte
}

// Router is how the layers above use an instance's BTLs. It picks one for each
// peer, and hands each frame that arrives to the handler of its kind. Its
// methods, and those of its links, need the instance's lock.
type Router struct {
	stack     *registry.Stack[Component]
	engine    *progress.Engine
	addresses Addresses
	rank      int
	size      int // of the first job

	routesEarly bool // a BTL has called RequestEarlyRoutes

	hosts     []*Host // best first
	handlers  [kinds]Handler
	links     []*Link
	lost      map[int]error
	suspected map[int]bool // reported to the screen, and not yet given up
	screen    func(peer int, cause error)
	onLost    []func(peer int, err error)
	closed    bool
	abandoned bool
	failed    bool // by a fault of this process's own

	arrived  []uint64 // by peer: frames from BTLs that are not durable, but for those of KindControl
	recovers bool
}

// Handle sends the frames of a kind to h. The PML that is chosen claims KindPML,
// and the instance claims the others.
func (r *Router) Handle(kind Kind, h Handler) { r.handlers[kind] = h }

func (r *Router) handler(kind Kind) Handler {
	if kind >= kinds {
		return nil
	}
	return r.handlers[kind]
}

// Link returns the way to a peer, choosing it on first use. If there is none,
// the link's Err says why.
func (r *Router) Link(peer int) *Link {
	if r.links[peer] == nil {
		r.links[peer] = r.choose(peer)
	}
	return r.links[peer]
}

func (r *Router) choose(peer int) *Link {
	link := &Link{router: r, peer: peer, err: r.lost[peer]}
	if link.err != nil {
		return link
	}
	for _, h := range r.hosts {
		route := h.route(peer)
		if route.Err == nil {
			route.Err = link.attach(h, route.Endpoint)
		}
		if route.Err == nil {
			h.Log.Info("taken", "peer", peer)
			h.status.Taken = true
			return link
		}
		h.Log.Info("not taken", "peer", peer, "reason", route.Err)
		link.refusals = append(link.refusals, h.name+": "+route.Err.Error())
	}
	if r.suspected[peer] { // what is sent waits for the loss, which has the better error
		link.endpoint, link.fast, link.limits = deadEnd{}, deadEnd{}, deadEnd{}.Limits()
		return link
	}
	link.err = mpierr.New(mpierr.Other, "rank %d has no BTL that reaches rank %d (%s); see the btl parameter",
		r.rank, peer, r.stack.Explain(link.refusals...))
	return link
}

// OnLost has f called once for each peer that is lost, after its BTLs have let
// go of it and its transfers have failed.
func (r *Router) OnLost(f func(peer int, err error)) { r.onLost = append(r.onLost, f) }

// Lost returns the error of a peer that has been lost, or else nil.
func (r *Router) Lost(peer int) error {
	if len(r.lost) == 0 {
		return nil
	}
	return r.lost[peer]
}

// Lose gives a peer up soon, and has the other ranks do so too. Operations that
// need it fail with the class ProcFailed, unless the cause has the class ProcAborted.
func (r *Router) Lose(peer int, cause error) {
	switch {
	case mpierr.ClassOf(cause) == mpierr.ProcAborted:
		r.drop(peer, cause)
	case r.screen != nil:
		r.suspected[peer] = true
		r.screen(peer, cause)
	default:
		r.drop(peer, mpierr.New(mpierr.ProcFailed, "rank %d is gone: %w", peer, cause))
	}
}

func (r *Router) drop(peer int, err error) { r.engine.Defer(&loss{r, peer, err}) }

// deadEnd takes no frame. It is the endpoint for a peer that is about to be given up.
type deadEnd struct{}

func (deadEnd) Limits() Limits                   { return Limits{Frame: MinFrame} }
func (deadEnd) Send(*Header, datatype.Data) bool { return false }

type loss struct {
	router *Router
	peer   int
	err    error
}

func (l *loss) Run() {
	r := l.router
	if r.closed || r.lost[l.peer] != nil {
		delete(r.suspected, l.peer)
		return
	}
	r.lost[l.peer] = l.err
	link := r.links[l.peer]
	if link != nil {
		link.err = l.err
	}
	for _, h := range r.hosts {
		if h.serves(l.peer) {
			h.component.DelProcs([]int{l.peer})
		}
	}
	if link != nil {
		link.flush()
		link.remote.flush()
	}
	for _, f := range r.onLost {
		f(l.peer, l.err)
	}
	delete(r.suspected, l.peer)
	r.forget(l.peer)
}
