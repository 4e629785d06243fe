package soft

import (
	"context"
	"fmt"
	"net"
)

// batchSize is how much a write holds of fresh messages, and again of begun ones.
const batchSize = 128 << 10

// message is a request or an answer on its way out.
type message struct {
	record
	data      []byte     // what is left to send
	operation *operation // of a request
	access    *access    // of a reply
}

func (l *link) send(m *message) {
	l.fresh = append(l.fresh, m)
	l.wakeWriter()
}

// wakeWriter has the writer look for work.
func (l *link) wakeWriter() {
	if l.cancel != nil {
		l.work.Signal()
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	l.ni.goroutines.Go(func() {
		l.ni.mu.Lock()
		defer l.ni.mu.Unlock()
		if err := l.write(ctx); err != nil {
			l.broke(err)
		}
	})
}

// connect returns the connection to write to. It gives up the lock meanwhile.
func (l *link) connect(ctx context.Context) (net.Conn, error) {
	if len(l.conns) == 0 && l.ended == nil {
		l.ni.mu.Unlock()
		conn, err := l.ni.config.Network.Dial(ctx, l.id)
		l.ni.mu.Lock()
		switch {
		case err == nil:
			l.adopt(conn)
		case len(l.conns) == 0:
			return nil, err
		}
	}
	if l.ended != nil {
		return nil, l.ended
	}
	return l.conns[0], nil
}

// write sends messages until the link ends. It gives up the lock to wait and to write.
func (l *link) write(ctx context.Context) error {
	conn, err := l.connect(ctx)
	if err != nil {
		return err
	}
	var batch []byte
	for last := false; !last && l.ended == nil; {
		if batch = l.fill(batch[:0]); len(batch) == 0 {
			if last = l.leaving; !last {
				l.work.Wait()
				continue
			}
			batch = (&record{kind: goodbyeRecord, status: l.ni.goodbyeStatus}).append(batch)
		}
		l.ni.mu.Unlock()
		_, err := conn.Write(batch)
		l.ni.mu.Lock()
		if err != nil {
			return fmt.Errorf("the connection broke: %w", err)
		}
	}
	return nil
}

func (l *link) fill(batch []byte) []byte {
	for len(l.fresh) > 0 && len(batch) < batchSize {
		batch = l.appendNext(batch, &l.fresh)
	}
	for limit := len(batch) + batchSize; len(l.begun) > 0 && len(batch) < limit; {
		batch = l.appendNext(batch, &l.begun)
	}
	return batch
}

// appendNext appends a record of the first message of a list, and sends the
// message to the back if it has more.
func (l *link) appendNext(batch []byte, list *[]*message) []byte {
	m := (*list)[0]
	(*list)[0], *list = nil, (*list)[1:]
	m.chunk = min(len(m.data), chunkSize)
	batch = append(m.append(batch), m.data[:m.chunk]...)
	m.data = m.data[m.chunk:]
	switch {
	case len(m.data) > 0 && m.operation != nil:
		m.kind, l.begun = putMoreRecord, append(l.begun, m)
	case len(m.data) > 0:
		m.kind, l.begun = replyMoreRecord, append(l.begun, m)
	case m.operation != nil:
		l.ni.sent(m.operation)
	default:
		l.ni.complete(m.access, nil)
	}
	return batch
}
