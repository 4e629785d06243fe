package portals4

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// Every frame is a put to the put portal. Its header data is its number among
// the frames to that peer. Its match bits are the sender's rank, and longBit if
// the payload is to be fetched. Its data is the frame's header, and then the
// payload or an offer.
const longBit = 1 << 32

// message is the data of such a put.
type message struct {
	data []byte
	long bool
}

// offer is an RTS: it says how to fetch a payload from the get portal.
type offer struct {
	matchBits uint64
	length    uint64
}

const offerSize = 16

func (o offer) encode(b []byte) {
	binary.LittleEndian.PutUint64(b, o.matchBits)
	binary.LittleEndian.PutUint64(b[8:], o.length)
}

func decodeOffer(b []byte) offer {
	return offer{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])}
}

func (m message) wellFormed() bool {
	if m.long {
		return len(m.data) == btl.HeaderSize+offerSize
	}
	return len(m.data) >= btl.HeaderSize
}
