package ob1

import "math"

// Discard implements pml.Discarder. An RTS stays until its sender
// withdraws it, unless that has died.
func (m *module) Discard(unwanted func(context uint64) bool) {
	m.unwanted, m.wanted = unwanted, math.MaxUint64
	var doomed []*message
	for msg := range m.matchers.messages {
		if (msg.header.Op == frameEager || msg.from.link.Err() != nil) && msg.fetch == nil && m.discards(msg.header.Context) {
			doomed = append(doomed, msg)
		}
	}
	for _, msg := range doomed {
		m.drop(msg)
	}
}

// discards costs a stream of messages in one context next to nothing.
func (m *module) discards(context uint64) bool {
	if m.unwanted == nil || context == m.wanted {
		return false
	}
	if m.unwanted(context) {
		return true
	}
	m.wanted = context
	return false
}
