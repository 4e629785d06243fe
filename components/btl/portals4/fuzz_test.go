package portals4

import (
	"testing"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// FuzzPuts lands two puts of rank 0 in rank 1, each with any number, match bits and data.
func FuzzPuts(f *testing.F) {
	long := func(length uint64) []byte {
		data := make([]byte, btl.HeaderSize+offerSize)
		offer{length: length}.encode(data[btl.HeaderSize:])
		return data
	}
	f.Add(uint64(1), uint64(0), long(0), uint64(0), uint64(0), long(0))
	f.Add(uint64(0), uint64(longBit), long(100), uint64(1), uint64(longBit), long(1<<60))
	f.Add(uint64(0), uint64(longBit), long(1<<63), uint64(0), uint64(7), []byte("short"))
	f.Fuzz(func(t *testing.T, number1, bits1 uint64, data1 []byte, number2, bits2 uint64, data2 []byte) {
		r := startRanks(t, "", "")[1]
		r.locked(func() {
			r.Handle(btl.KindPML, ignore{})
			c := r.component
			c.receive(&ptl.Event{Initiator: ptl.Rank(0), HeaderData: number1, MatchBits: bits1, Moved: len(data1)}, data1)
			c.receive(&ptl.Event{Initiator: ptl.Rank(0), HeaderData: number2, MatchBits: bits2, Moved: len(data2)}, data2)
			if p := c.peer(0); p.fetch != nil && len(p.fetch.memory) > p.limits.Loan {
				t.Errorf("an offer has taken %d bytes", len(p.fetch.memory))
			}
		})
	})
}
