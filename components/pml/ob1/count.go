package ob1

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework/pml"
)

type tally struct {
	messages, bytes uint64
}

func (t *tally) add(bytes int) {
	t.messages++
	t.bytes += uint64(bytes)
}

func (t *tally) merge(other tally) {
	t.messages += other.messages
	t.bytes += other.bytes
}

// SentByProtocol implements pml.ProtocolCounter.
func (m *module) SentByProtocol() iter.Seq2[string, pml.Count] {
	return func(yield func(string, pml.Count) bool) {
		for _, p := range m.peers {
			if p == nil {
				continue
			}
			messages, bytes := p.link.Messages()
			eager := pml.Count{Peer: p.rank, Messages: messages + p.queuedEager.messages, Bytes: bytes + p.queuedEager.bytes}
			rendezvous := pml.Count{Peer: p.rank, Messages: p.rendezvous.messages, Bytes: p.rendezvous.bytes}
			if !yield("eager", eager) || !yield("rendezvous", rendezvous) {
				return
			}
		}
	}
}
