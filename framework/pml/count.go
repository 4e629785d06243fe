package pml

import "iter"

// Count is what a rank has started to send to one peer.
type Count struct {
	Peer            int
	Messages, Bytes uint64
	_               struct{}
}

// ProtocolCounter is a Component that tells the metrics how it has sent its
// messages. It is asked after Close too.
type ProtocolCounter interface {
	// SentByProtocol yields counts with the name of their protocol, such as "eager".
	SentByProtocol() iter.Seq2[string, Count]
}

// PeerCounter is a Component whose counts appear in the metrics peer by peer.
// It is asked after Close too.
type PeerCounter interface {
	// SentByPeer yields at most one count for each peer.
	SentByPeer() iter.Seq[Count]
}
