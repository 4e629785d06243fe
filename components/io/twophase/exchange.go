package twophase

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/mpierr"
)

const (
	batchBytes  = 1 << 20
	batchPlaces = 8 << 10

	// A rank takes room in a batch for so much at a time, so that several can fill it at once.
	slotBytes  = 128 << 10
	slotPlaces = 512
)

// batch holds what the ranks of a node have for one aggregator, or want of it: places in its
// domain, and their bytes in the same order.
//
// Ordering rule: ranks take room by swapping used, fill it, and enter a barrier. The leader alone
// touches the batch from then to a second barrier, and leaves it empty.
type batch struct {
	state  *batchState
	places []byte // a first Strided whose Count says that more batches follow, and then the places
	bytes  []byte
}

type batchState struct {
	used  atomic.Uint64 // places in the upper half, and bytes in the lower
	full  atomic.Bool   // a rank has found no room
	again bool          // so the leader tells all to go on
}

var (
	placeSize = overlay.SizeOf[datatype.Strided]()
	batchSize = roundUp(overlay.CacheLine+(1+batchPlaces)*placeSize, overlay.CacheLine) + batchBytes
)

func newBatch(memory []byte) batch {
	return batch{overlay.Value[batchState](memory), memory[overlay.CacheLine:][:(1+batchPlaces)*placeSize], memory[batchSize-batchBytes : batchSize]}
}

// slot is a rank's share of a batch.
type slot struct {
	data  datatype.Data
	bytes []byte
}

// fill puts as much of an access in the batch as fits, and returns the rest.
func (b batch) fill(a io.Access, base int, writing bool) (rest io.Access, slots []slot) {
	places := make([]datatype.Strided, 0, slotPlaces)
	for a.Len() > 0 {
		size := 0
		places = places[:0]
		for s := range a.Slice(0, slotBytes).Strides(base) {
			if places, size = append(places, s), size+s.Size(); len(places) == slotPlaces {
				break
			}
		}
		place, at, ok := b.reserve(len(places), size)
		if !ok {
			b.state.full.Store(true)
			break
		}
		copy(overlay.Slice[datatype.Strided](b.places, 1+batchPlaces)[1+place:], places)
		sl := slot{a.Data.Slice(0, size), b.bytes[at:][:size]}
		if a = a.Slice(size, a.Len()); writing {
			sl.data.Pack(sl.bytes)
		} else {
			slots = append(slots, sl)
		}
	}
	return a, slots
}

func (b batch) reserve(places, bytes int) (place, at int, ok bool) {
	for {
		used := b.state.used.Load()
		if place, at = int(used>>32), int(uint32(used)); place+places > batchPlaces || at+bytes > batchBytes {
			return 0, 0, false
		}
		if b.state.used.CompareAndSwap(used, used+uint64(places<<32|bytes)) {
			return place, at, true
		}
	}
}

// seal is for the leader. It returns what the batch holds, and empties it for the next filling.
func (b batch) seal() (places, bytes []byte) {
	used := b.state.used.Swap(0)
	b.state.again = b.state.full.Swap(false)
	head := overlay.Value[datatype.Strided](b.places)
	if head.Count = 0; b.state.again {
		head.Count = 1
	}
	return b.places[:(1+int(used>>32))*placeSize], b.bytes[:uint32(used)]
}

// exchange carries the pieces of a round between the nodes. In step i, each node is the client
// of the i-th after it, and serves the i-th before it from its own image, if it has one.
func (c *call) exchange(domains []domain, own image) error {
	t, nodes := c.team, len(c.team.leaders)
	concerns := func(client, server int) bool {
		return server < len(domains) && domains[server].joined && domains[server].clip(c.nodes[client]).len() > 0
	}
	for i := 1; i < nodes; i++ {
		s := step{call: c, own: own, server: io.NoRank, client: io.NoRank}
		if server := (t.node + i) % nodes; concerns(t.node, server) {
			d := domains[server]
			s.server, s.rest, s.base = t.leaders[server], c.access.Within(d.lo, d.hi), d.lo
		}
		if client := (t.node + nodes - i) % nodes; concerns(client, t.node) && c.near.Rank() == 0 {
			s.client = t.leaders[client]
		}
		for s.server != io.NoRank || s.client != io.NoRank {
			if err := s.passBatch(); err != nil {
				return err
			}
		}
	}
	return nil
}

// step is what is left of one. The two ranks are leaders, or NoRank once all has passed.
type step struct {
	*call
	own            image
	server, client int
	rest           io.Access
	base           int
}

// passBatch sends one batch to the server, and takes one from the client.
func (s *step) passBatch() error {
	if s.server == io.NoRank {
		return s.trade(nil, nil)
	}
	b := s.team.batch
	rest, slots := b.fill(s.rest, s.base, s.writing)
	err := s.near.Barrier()
	if err == nil && s.near.Rank() == 0 {
		err = s.trade(b.seal())
	}
	if err != nil {
		return err
	}
	if err := s.near.Barrier(); err != nil {
		return err
	}
	for _, sl := range slots {
		sl.data.Unpack(sl.bytes)
	}
	if s.rest = rest; !b.state.again {
		s.server = io.NoRank
	}
	return nil
}

// trade is the leader's part.
func (s *step) trade(places, bytes []byte) error {
	if s.inbox == nil {
		s.inbox = new(newBatch(overlay.Aligned(batchSize)))
	}
	n, err := s.comm.Sendrecv(places, s.server, s.inbox.places, s.client)
	if err != nil {
		return err
	}
	var theirs []datatype.Strided
	more, size := false, 0
	if n >= placeSize {
		list := overlay.Slice[datatype.Strided](s.inbox.places, n/placeSize)
		more, theirs = list[0].Count != 0, list[1:]
	}
	for _, place := range theirs {
		if size += place.Size(); !place.Within(s.own.len()) || size > batchBytes {
			err := mpierr.New(mpierr.NotSame, "rank %d has sent pieces that lie outside the aggregator's part of the file", s.client)
			s.comm.Fail(err)
			return err
		}
	}
	mine, other := bytes, s.inbox.bytes[:size]
	if s.writing {
		_, err = s.comm.Sendrecv(mine, s.server, other, s.client)
		s.serve(theirs)
	} else {
		s.serve(theirs)
		_, err = s.comm.Sendrecv(other, s.client, mine, s.server)
	}
	if !more {
		s.client = io.NoRank
	}
	return err
}

// serve copies between the inbox and the image.
func (s *step) serve(places []datatype.Strided) {
	bytes := s.inbox.bytes
	for _, place := range places {
		if !s.writing {
			place.Pack(bytes, s.own.bytes)
		} else if place.Unpack(s.own.bytes, bytes); s.own.mask != nil {
			mark(s.own.mask, place)
		}
		bytes = bytes[place.Size():]
	}
}
