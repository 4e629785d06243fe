package mpi

import (
	"errors"
	"testing"
)

func TestTagRangesGoRoundThoseThatAreTaken(t *testing.T) {
	const quarter = (MaxTag + 1) / 4
	var tags tagRanges
	want := func(n, first int) {
		t.Helper()
		if got, err := tags.take(n); got != first || err != nil {
			t.Fatalf("%d tags start at %d, %v; want %d", n, got, err, first)
		}
	}
	for i := range 4 {
		want(quarter, i*quarter)
	}
	if _, err := tags.take(1); !errors.Is(err, ErrNoMem) {
		t.Fatalf("with all taken, got the error %v", err)
	}
	delete(tags.taken, 2*quarter)
	want(1, 2*quarter)
	want(quarter-1, 2*quarter+1)
}
