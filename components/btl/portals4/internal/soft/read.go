package soft

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

var errHungUp = errors.New("its connection ended with no goodbye")

// arrival is a put or a reply that is coming in.
type arrival struct {
	memory []byte // what is left to fill; data beyond it is dropped
	left   int    // data still to come
	moved  int
	status ptl.Status
	access *access // of a put that has matched
}

// read takes records from a connection, and returns why it stopped.
func (l *link) read(conn io.Reader) error {
	in := bufio.NewReaderSize(conn, 4*chunkSize)
	for {
		var r record
		b, err := in.Peek(recordSize)
		if err == nil {
			if err := r.decode(b); err != nil {
				return err
			}
			b, err = in.Peek(recordSize + r.chunk)
		}
		switch {
		case errors.Is(err, io.EOF):
			return errHungUp
		case err != nil:
			return fmt.Errorf("the connection broke: %w", err)
		}
		if err := l.take(&r, b[recordSize:]); err != nil {
			return err
		}
		_, _ = in.Discard(len(b)) // it has been peeked at
	}
}

func (l *link) take(r *record, data []byte) error {
	l.ni.mu.Lock()
	defer l.ni.mu.Unlock()
	if l.ended != nil {
		return l.ended
	}
	switch r.kind {
	case putRecord:
		if l.puts[r.id] != nil {
			break
		}
		a, status := l.ni.match(l.id, r)
		l.puts[r.id] = &arrival{memory: a.memory(), left: r.length, moved: len(a.memory()), status: status, access: a}
		return l.takePut(r.id, data)
	case putMoreRecord:
		return l.takePut(r.id, data)
	case getRecord:
		a, status := l.ni.match(l.id, r)
		l.send(&message{record: record{kind: replyRecord, id: r.id, status: status, length: len(a.memory())}, data: a.memory(), access: a})
		return nil
	case atomicRecord:
		if isAtomic(r.atomic, r.length) && len(data) == r.length {
			old, status := l.ni.apply(l.id, r, data)
			l.send(&message{record: record{kind: replyRecord, id: r.id, status: status, length: len(old)}, data: old})
			return nil
		}
	case ackRecord:
		if o := l.awaiting(r, ptl.EventAck); o != nil {
			delete(l.operations, r.id)
			l.ni.answer(o, ptl.Event{Kind: ptl.EventAck, Status: r.status, Moved: r.length})
			return nil
		}
	case replyRecord:
		if o := l.awaiting(r, ptl.EventReply); o != nil && l.replies[r.id] == nil {
			l.replies[r.id] = &arrival{memory: o.memory, left: r.length, moved: r.length, status: r.status}
			return l.takeReply(r.id, data)
		}
	case replyMoreRecord:
		return l.takeReply(r.id, data)
	case goodbyeRecord:
		if r.status != ptl.OK {
			return errAbandoned
		}
		return errGoodbye
	}
	return fmt.Errorf("it sent a record of kind %d that fits no operation", r.kind)
}

// awaiting returns the operation that r can be the answer to, or nil.
func (l *link) awaiting(r *record, answer ptl.Kind) *operation {
	if o := l.operations[r.id]; o != nil && o.sent && o.answer == answer && r.length <= len(o.memory) {
		return o
	}
	return nil
}

func (l *link) takePut(id uint64, data []byte) error {
	a := l.puts[id]
	if err := a.fill(data); err != nil || a.left > 0 {
		return err
	}
	delete(l.puts, id)
	l.ni.complete(a.access, nil)
	l.send(&message{record: record{kind: ackRecord, id: id, status: a.status, length: a.moved}})
	return nil
}

func (l *link) takeReply(id uint64, data []byte) error {
	a := l.replies[id]
	if err := a.fill(data); err != nil || a.left > 0 {
		return err
	}
	l.ni.answer(l.operations[id], ptl.Event{Kind: ptl.EventReply, Status: a.status, Moved: a.moved})
	delete(l.replies, id)
	delete(l.operations, id)
	return nil
}

func (a *arrival) fill(data []byte) error {
	if a == nil || len(data) > a.left {
		return errors.New("it sent data that belongs to no message")
	}
	a.memory = a.memory[copy(a.memory, data):]
	a.left -= len(data)
	return nil
}
