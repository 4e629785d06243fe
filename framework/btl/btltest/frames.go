package btltest

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	noiseOffsets = 65521 // how many different payloads there are of each size
	guardSize    = 64    // bytes on either side of what Place gives
	marker       = 0xa5  // fills memory that the BTL must not use

	// A strided payload has blocks of blockSize bytes, stride bytes apart.
	blockSize, stride = 7, 12
)

// shape is what a check asks of a frame. One that is larger than Limits.Frame is lent.
type shape struct {
	size    int
	strided bool
}

// stream is the account of the frames on one route. A frame's identifier is its
// index, and decides its header and its payload.
type stream struct {
	sizes     []int
	accepted  int
	delivered int
	loans     int  // that are out
	refused   bool // the last frame that was offered
	lost      bool // the sender has lost the receiver
	closed    bool // the sender, so that what it has not accepted will not be sent
	cut       bool // the check has ended one side, so nothing need arrive
}

// missing says what has yet to happen.
func (s *stream) missing() string {
	switch {
	case s.cut:
		return ""
	case s.delivered < s.accepted:
		return fmt.Sprintf("frame %d, of %d bytes, was accepted but has not arrived", s.delivered, s.sizes[s.delivered])
	case s.closed:
		return ""
	case s.accepted < len(s.sizes):
		return fmt.Sprintf("frame %d was refused, and Ready has not been called since", s.accepted)
	case s.loans > 0:
		return fmt.Sprintf("%d loans have not been returned", s.loans)
	}
	return ""
}

func kinds() [3]btl.Kind { return [...]btl.Kind{btl.KindPML, btl.KindOSC, btl.KindControl} }

// header uses every bit of every field.
func header(r route, id int) btl.Header {
	bits := rand.NewPCG(uint64(id), uint64(r.from*ranks+r.to))
	all := kinds()
	a, b, c := bits.Uint64(), bits.Uint64(), bits.Uint64()
	return btl.Header{
		ID: uint32(id), Kind: all[id%len(all)], Context: bits.Uint64(), Arg: bits.Uint64(),
		Source: int32(a), Dest: int32(a >> 32), Tag: int32(b), Aux: uint32(b >> 32), Flags: uint16(c), Op: uint8(c >> 16),
	}
}

func (k *kit) payload(r route, id, size int) []byte {
	return k.noise[(id*ranks*ranks+r.from*ranks+r.to)%noiseOffsets:][:size]
}

func overwrite(b []byte) {
	if len(b) > 0 {
		b[0] = marker
	}
	for n := 1; n < len(b); n *= 2 {
		copy(b[n:], b[:n])
	}
}

func untouched(b []byte) bool { return bytes.Count(b, []byte{marker}) == len(b) }

// outgoing is a frame in the sender's hands.
type outgoing struct {
	btl.Transfer
	job    *job
	route  route
	memory []byte
}

// post sends the next frame to a peer, or queues it until Ready.
func (r *rank) post(to int, s shape) {
	j, way := r.job, route{r.rank, to}
	link := r.router.Link(to)
	if link.Err() == nil { // this peer's limits may be lower than those that the check went by
		limits := r.limits(to)
		if s.size = min(s.size, max(limits.Frame, limits.Loan)); s.strided {
			s.size = min(s.size, limits.Frame)
		}
	}
	var id int
	j.update(func() {
		stream := j.stream(way)
		id, stream.sizes = len(stream.sizes), append(stream.sizes, s.size)
	})
	out := &outgoing{job: j, route: way}
	if err := out.fill(j.payload(way, id, s.size), s.strided); err != nil {
		j.report("making a payload: %w", err)
	}
	out.Header, out.Owner = header(way, id), out
	link.Post(&out.Transfer)
}

func (o *outgoing) fill(payload []byte, strided bool) error {
	if !strided {
		o.memory = bytes.Clone(payload)
		o.Data = datatype.Bytes(o.memory)
		return nil
	}
	blocks := len(payload)/blockSize + 2
	layout, err := datatype.Vector(blocks, blockSize, stride, datatype.Byte)
	if err != nil {
		return err
	}
	o.memory = make([]byte, blocks*stride)
	whole, err := datatype.Within(o.memory, 0, 1, layout)
	o.Data = whole.Slice(blockSize/2, blockSize/2+len(payload)) // it starts inside a block
	o.Data.Unpack(payload)
	return err
}

// Sent implements btl.Sender. The header and the payload are the sender's again, so it overwrites them.
func (o *outgoing) Sent(_ *btl.Transfer, err error) {
	id := o.Header.ID
	o.Header = btl.Header{}
	overwrite(o.memory)
	o.job.update(func() {
		if err != nil && !o.job.stream(o.route).cut && !o.job.stream(o.route).closed {
			o.job.note("%v, frame %d failed: %w", o.route, id, err)
		}
	})
}

// due returns the identifier of the peer's next frame, and whether a call of the BTL's describes that frame.
func (r *rank) due(call string, peer int, h *btl.Header, size int) (id int, ok bool) {
	j, way := r.job, route{peer, r.rank}
	j.update(func() {
		switch {
		case peer < 0 || peer >= ranks:
			j.note("%s was called for rank %d, which does not exist", call, peer)
			return
		case r.closed:
			j.note("%v, %s was called during or after Close", way, call)
			return
		case r.spy.inside != "":
			j.note("%v, %s was called from inside %s", way, call, r.spy.inside)
			return
		}
		s := j.stream(way)
		switch id = s.delivered; {
		case j.stream(way.back()).lost:
			j.note("%v, %s was called after DelProcs", way, call)
		case int(h.ID) >= len(s.sizes) || *h != header(way, int(h.ID)):
			j.note("%v, %s got a header that was never sent, when frame %d was due: %+v; it was corrupted, or kept after Send", way, call, id, *h)
		case int(h.ID) < id:
			j.note("%v, %s got frame %d a second time", way, call, h.ID)
		case int(h.ID) > id:
			j.note("%v, %s got frame %d before frame %d, which was dropped or overtaken", way, call, h.ID, id)
		case size != s.sizes[id]:
			j.note("%v, %s got %d bytes for frame %d, which has %d", way, call, size, id, s.sizes[id])
		default:
			ok = true
		}
	})
	return id, ok
}

// Place implements btl.Handler.
func (r *rank) Place(peer int, h *btl.Header, n int) []byte {
	if _, ok := r.due("Place", peer, h, n); !ok || !r.placing {
		return nil
	}
	if r.placed[peer] == nil {
		r.placed[peer] = make([]byte, guardSize+n+guardSize)
		overwrite(r.placed[peer])
	}
	if r.onPlace != nil {
		r.onPlace(peer)
	}
	return r.placed[peer][guardSize:][:n]
}

// Deliver implements btl.Handler.
func (r *rank) Deliver(peer int, h *btl.Header, payload []byte) {
	id, ok := r.due("Deliver", peer, h, len(payload))
	if !ok {
		return
	}
	j, way := r.job, route{peer, r.rank}
	if r.onDelivery != nil {
		r.onDelivery(peer) // first, in case sending disturbs what is being delivered
	}
	if *h != header(way, id) {
		j.report("%v, the header of frame %d changed during Deliver", way, id)
	}
	if want := j.payload(way, id, len(payload)); !bytes.Equal(payload, want) {
		j.report("%v, frame %d, of %d bytes, %s", way, id, len(payload), damage(payload, want))
	}
	if memory := r.placed[peer]; memory != nil && (!untouched(memory[:guardSize]) || !untouched(memory[len(memory)-guardSize:])) {
		j.report("%v, frame %d was written outside the memory that Place gave", way, id)
	}
	r.placed[peer] = nil
	j.update(func() { j.stream(way).delivered++ })
}

func damage(got, want []byte) string {
	at := 0
	for got[at] == want[at] {
		at++
	}
	if untouched(got[at:]) {
		return fmt.Sprintf("holds from byte %d what the sender wrote afterwards: the payload was kept after Send, or read after its loan was returned", at)
	}
	return fmt.Sprintf("is corrupt from byte %d", at)
}
