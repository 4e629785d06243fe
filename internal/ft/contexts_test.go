package ft

import (
	"slices"
	"testing"
)

func TestContextSet(t *testing.T) {
	const procs = 7
	set := NewContextSet(procs)
	var want []uint64
	for number := uint64(3); number < 1000*procs; number += 2 * procs {
		set.Add(number*ContextStep + 5)
		want = append(want, number*ContextStep)
	}
	for context := uint64(0); context < 1000*procs*ContextStep; context += ContextStep {
		if _, in := slices.BinarySearch(want, context); set.Has(context) != in || set.Has(context+ContextStep-1) != in {
			t.Fatalf("it is wrong about %d", context)
		}
	}
	if got := slices.Sorted(set.all); !slices.Equal(got, want) || len(set.words) > 16 {
		t.Errorf("it holds %v in %d words", got, len(set.words))
	}
}
