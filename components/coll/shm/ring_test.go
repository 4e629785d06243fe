package shm

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

// The algorithms run in the tests of package mpi.

func TestACellIsOneLine(t *testing.T) {
	if size := overlay.SizeOf[cell](); size != overlay.CacheLine {
		t.Errorf("a cell has %d bytes", size)
	}
}

func TestTicksWrapAround(t *testing.T) {
	last := ^(oneCall - 1)
	if next := last + oneCall; !next.reached(last+failed) || (last + failed).reached(next) {
		t.Error("the call after the last does not follow it")
	}
}

func TestPiecesStayInTheRingAndApartFromTheNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		members := rapid.IntRange(2, maxMembers).Draw(t, "members")
		r := ring{size: ringSize(members), rotates: true, calls: rapid.IntRange(0, 2*busyCalls).Draw(t, "calls")}
		r.next = rapid.IntRange(0, r.size).Draw(t, "next")
		stride := rapid.IntRange(1, maxPiece(members)).Draw(t, "stride")
		first, round := r.start(stride, 2), rapid.IntRange(0, 1000).Draw(t, "round")
		at, next := r.placeOf(first, stride, round), r.placeOf(first, stride, round+1)
		if at < 0 || at+stride > r.size || at < next+stride && next < at+stride {
			t.Errorf("pieces lie at %d and %d of %d", at, next, r.size)
		}
	})
}

func TestOnlyABusyRingRotates(t *testing.T) {
	const stride = 64 << 10
	for _, c := range []struct {
		rotates       bool
		calls, places int
	}{{true, 0, 3}, {true, busyCalls, 32}, {false, busyCalls, 3}} {
		r, places := ring{size: ringSize(2), rotates: c.rotates, calls: c.calls}, map[int]bool{}
		for range busyCalls {
			place := r.start(stride, 1)
			places[place], r.next = true, place+stride
		}
		if len(places) != c.places {
			t.Errorf("%+v: it takes %d places", c, len(places))
		}
	}
}

func TestChunksAreWholeGrainsThatFitAPiece(t *testing.T) {
	for _, members := range []int{2, 3, 7, 100, maxMembers} {
		for _, grain := range []int{1, 8, 12, 128, 500, maxGrain(members)} {
			for _, grains := range []int{1, 1000, 123_457} {
				chunk := chunkOf(grains*grain, members, grain, maxPiece(members)/members)
				if chunk < 1 || chunk%grain != 0 || chunk*members > maxPiece(members) {
					t.Errorf("%d members cut %d grains of %d into chunks of %d", members, grains, grain, chunk)
				}
			}
		}
	}
}
