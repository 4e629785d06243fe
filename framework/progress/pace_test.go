package progress

import (
	"slices"
	"testing"
)

func TestOnlyARecurringHogStopsTheYielding(t *testing.T) {
	var p pace
	var pauses []int
	for range 6 {
		p.beWary()
		pauses = append(pauses, p.hogged)
	}
	if want := []int{0, 4, 16, 64, hoggedWaits, hoggedWaits}; !slices.Equal(pauses, want) {
		t.Errorf("the pauses are %v, want %v", pauses, want)
	}
	p.hogged, p.wary = 0, 0
	if p.beWary(); p.hogged != 0 {
		t.Errorf("one hog after a calm stopped the yielding for %d waits", p.hogged)
	}
}
