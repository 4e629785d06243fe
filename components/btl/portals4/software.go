package portals4

import (
	"context"
	"net"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/soft"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

func openSoftware(host *btl.Host, s *settings) (*provider, error) {
	listener, err := peernet.Listen(s.sockets, &host.Host)
	if err != nil {
		return nil, err
	}
	n := &network{listener: listener, host: host, questions: make(chan question, 16)}
	ni := soft.NIInit(soft.Config{ID: n.id(host.Rank), Logical: s.logical, Limits: soft.DefaultLimits(), Network: n})
	return &provider{ni: ni, network: n, description: "using the software provider, which runs Portals over TCP and uses no Portals hardware"}, nil
}

// network is the software provider's soft.Network. A process's NID is the
// number of its host, and its PID is its rank.
type network struct {
	listener  *peernet.Network
	host      *btl.Host
	questions chan question
	closed    bool
}

// question asks the holder of the instance's lock for a rank's address.
type question struct {
	rank   int
	answer chan<- answer
}

type answer struct {
	peer *peernet.Peer
	err  error
}

func (n *network) id(rank int) ptl.Process {
	return ptl.Process{NID: uint32(n.host.Topology.Host(rank)), PID: uint32(rank)}
}

func (n *network) Dial(ctx context.Context, id ptl.Process) (net.Conn, error) {
	peer, err := n.lookup(ctx, int(id.PID))
	if err != nil {
		return nil, err
	}
	conn, err := n.listener.Dial(ctx, peer)
	if err != nil {
		return nil, err
	}
	return n.stream(conn), nil
}

func (n *network) Serve(accept func(ptl.Process, net.Conn)) {
	n.listener.Serve(n.lookup, func(_ context.Context, conn *peernet.Conn) { accept(n.id(conn.Rank()), n.stream(conn)) })
}

func (n *network) stream(conn *peernet.Conn) net.Conn {
	n.host.Log.Info("connected", "peer", conn.Rank(), "local", conn.LocalAddr(), "remote", conn.RemoteAddr(), "tls", conn.Encrypted())
	return conn.Stream()
}

func (n *network) Close() error {
	n.closed = true
	n.listener.Close()
	return nil
}

func (n *network) lookup(ctx context.Context, rank int) (*peernet.Peer, error) {
	answered := make(chan answer, 1)
	select {
	case n.questions <- question{rank, answered}:
		n.host.Progress.Post(n.answerQuestions)
	case <-ctx.Done():
	}
	select {
	case a := <-answered:
		return a.peer, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// answerQuestions needs the instance's lock.
func (n *network) answerQuestions() {
	for len(n.questions) > 0 && !n.closed {
		q := <-n.questions
		var a answer
		var published address
		if published, a.err = addressOf(n.host, q.rank); a.err == nil {
			a.peer, a.err = n.listener.Peer(q.rank, published.contact)
		}
		q.answer <- a
	}
}
