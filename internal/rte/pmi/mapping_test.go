package pmi

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// As Hydra and Slurm write them.
var mappings = map[string][]int{
	"(vector,0)":                       {0, 0},
	"(vector,(0,2,2))":                 {0, 0, 1, 1, 0},
	"(vector,[(0,2,1)]x2,0)":           {0, 1, 0, 1, 0},
	"(vector,(0,1,2),1)":               {0, 0, 1},
	"(vector,(0,1,3),(1,1,2))":         {0, 0, 0, 1, 1},
	"(vector,(0,2,1),(0,2,1),(0,1,1))": {0, 1, 0, 1, 0},
	"(vector,[[0]x2,1]x2,2)":           {0, 0, 1, 0, 0, 1, 2},
	"(vector,(0,2000000000,1))":        {0, 1, 2},
}

func TestMappings(t *testing.T) {
	for text, want := range mappings {
		if got, _ := parseMapping(text, len(want)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "(vector)", "(vector,)", "(vector,(0,0,0))", "(vector,(0,1))", "(vector,-1)", "(vector,0)x", "(vector,[0])"} {
		if got, ok := parseMapping(text, 4); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestMappingRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.SliceOfN(rapid.IntRange(0, 3), 1, 40).Draw(t, "nodes")
		if got, _ := parseMapping(FormatMapping(nodes), len(nodes)); !slices.Equal(got, nodes) {
			t.Fatalf("%s gives %v", FormatMapping(nodes), got)
		}
	})
}

// Other MPIs read no mapping that outgrows one value.
func TestRegularMappingsStayShort(t *testing.T) {
	block, cyclic := make([]int, 9999), make([]int, 9999)
	for rank := range block {
		block[rank], cyclic[rank] = rank/8, rank%7
	}
	if got := FormatMapping(block) + FormatMapping(cyclic); got != "(vector,(0,1249,8),(1249,1,7))(vector,(0,7,1))" {
		t.Errorf("got %.200s", got)
	}
}

func FuzzMapping(f *testing.F) {
	for text, nodes := range mappings {
		f.Add(text, uint8(len(nodes)))
	}
	f.Fuzz(func(t *testing.T, text string, last uint8) {
		if nodes, ok := parseMapping(text, int(last)+1); ok && len(nodes) != int(last)+1 {
			t.Errorf("%d nodes for %d ranks", len(nodes), int(last)+1)
		}
	})
}
