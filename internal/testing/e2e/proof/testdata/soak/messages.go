package main

import (
	"context"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// The ways in which a batch is received.
const (
	postedFirst = iota // under one tag, so that order alone tells the messages apart
	blocking           // likewise, but after the sends
	probed
	anySource
	ways
)

type message struct {
	from, to, tag, length int
	key                   uint64
	synchronous, strided  bool

	buffer  []byte
	request mpi.Request
}

// exchange moves one batch of messages between random ranks.
func (l *lane) exchange() error {
	way := l.IntN(ways)
	outgoing, incoming := l.plan(way)
	if way == postedFirst {
		for _, m := range incoming {
			m.request = l.world.Irecv(mpi.Slice(m.buffer), m.from, m.tag)
		}
	}
	sends := make([]mpi.Request, len(outgoing))
	for i, m := range outgoing {
		data, err := m.data()
		if err != nil {
			return err
		}
		if m.synchronous {
			sends[i] = l.world.Issend(data, m.to, m.tag)
		} else {
			sends[i] = l.world.Isend(data, m.to, m.tag)
		}
	}
	for _, m := range incoming {
		status, err := l.receive(m, way)
		if err != nil {
			return err
		}
		if status.Source != m.from || status.Tag != m.tag {
			return fmt.Errorf("got %+v, want rank %d and tag %d", status, m.from, m.tag)
		}
		if err := verify(m.buffer[:status.Bytes], m.key, m.length); err != nil {
			return fmt.Errorf("from rank %d with tag %d: %w", m.from, m.tag, err)
		}
		l.received++
	}
	return mpi.WaitAll(sends...)
}

func (l *lane) plan(way int) (outgoing, incoming []*message) {
	var tag int
	for i := range 1 + l.IntN(200) {
		if i == 0 || way == anySource {
			tag = l.planned%(mpi.MaxTag/lanes)*lanes + l.index
		}
		l.planned++
		m := &message{
			from: l.IntN(l.size), to: l.IntN(l.size), tag: tag, length: l.length(), key: l.Uint64(),
			synchronous: l.IntN(16) == 0, strided: l.IntN(16) == 0,
		}
		if m.from == l.rank {
			outgoing = append(outgoing, m)
		}
		if m.to == l.rank {
			m.buffer = make([]byte, m.length+8)
			incoming = append(incoming, m)
		}
	}
	return outgoing, incoming
}

func (m *message) data() (mpi.Buffer, error) {
	packed := payload(m.key, m.length)
	if !m.strided {
		return mpi.Slice(packed), nil
	}
	spread := make([]byte, 2*m.length)
	for i, b := range packed {
		spread[2*i] = b
	}
	everyOther, err := datatype.Vector(m.length, 1, 2, datatype.Byte)
	return mpi.Typed(spread, 1, everyOther), err
}

func (l *lane) receive(m *message, way int) (mpi.Status, error) {
	switch way {
	case postedFirst:
		return m.request.Wait()
	case probed:
		claimed, status, err := l.world.Mprobe(context.Background(), m.from, m.tag)
		if err != nil {
			return status, err
		}
		return claimed.Recv(mpi.Slice(m.buffer))
	case anySource:
		return l.world.Recv(mpi.Slice(m.buffer), mpi.AnySource, m.tag)
	default:
		return l.world.Recv(mpi.Slice(m.buffer), m.from, m.tag)
	}
}
