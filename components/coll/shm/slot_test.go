package shm

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

func TestDataStaysInItsSlot(t *testing.T) {
	mem := overlay.Aligned(maxMembers * slotStride(maxMembers, slotSize))
	rapid.Check(t, func(t *rapid.T) {
		slots, _ := slotsIn(mem, rapid.IntRange(2, maxMembers).Draw(t, "slots"), slotSize)
		s, n := &slots[1], rapid.IntRange(0, slotSize).Draw(t, "bytes")
		data := s.data(n, rapid.Uint64().Draw(t, "uses"))
		if start := len(s.mem) - cap(data); len(data) != n || start < headerSize || n > shortData && start%overlay.CacheLine != 0 {
			t.Errorf("%d bytes start at byte %d", len(data), start)
		}
	})
}

func TestLongDataRoamsOnlyInABusySlot(t *testing.T) {
	slots, _ := slotsIn(overlay.Aligned(2*slotStride(2, slotSize)), 2, slotSize)
	for _, c := range []struct {
		bytes  int
		from   uint64
		places int
	}{{64 << 10, 0, 1}, {64 << 10, thriftyUses, 16}, {roamingData - 1, thriftyUses, 1}} {
		places := map[*byte]bool{}
		for i := range uint64(thriftyUses) {
			places[&slots[0].data(c.bytes, c.from+i)[0]] = true
		}
		if len(places) != c.places {
			t.Errorf("%+v: it takes %d places", c, len(places))
		}
	}
}
