package typecases

import (
	"slices"
	"testing"
)

func TestModelGivesTheRecordedAnswers(t *testing.T) {
	for _, c := range Cases(t) {
		m := c.Spec.Map()
		lb, extent := m.Extent()
		trueLB, trueExtent := m.TrueExtent()
		single, elements := m.Single()
		got := []int{len(m.Offsets(1)), lb, extent, trueLB, trueExtent, elements}
		want := []int{c.Size, c.LB, c.Extent, c.TrueLB, c.TrueExtent, c.Elements}
		if !slices.Equal(got, want) || single != c.Single {
			t.Errorf("%s: got %v of %q, want %v of %q", c.Name, got, single, want, c.Single)
		}
		var offsets []int
		for _, run := range c.Runs {
			for i := range run[1] {
				offsets = append(offsets, run[0]+i)
			}
		}
		if got := m.Offsets(2); !slices.Equal(got, offsets) {
			t.Errorf("%s: offsets %v, want %v", c.Name, got, offsets)
		}
	}
}

func TestOverlaps(t *testing.T) {
	m := (&Spec{Kind: "resized", Extent: 3, Base: &Spec{Kind: "int32"}}).Map()
	if m.Overlaps(1) || !m.Overlaps(2) {
		t.Errorf("one item overlaps: %v; two do: %v", m.Overlaps(1), m.Overlaps(2))
	}
}

func TestGeneratorRepeatsAndVaries(t *testing.T) {
	kinds, receivable := map[string]bool{}, 0
	for seed := range uint64(200) {
		s := NewGenerator(seed).Spec()
		if again := NewGenerator(seed).Spec(); s.String() != again.String() {
			t.Fatalf("seed %d gave %v and then %v", seed, s, again)
		}
		kinds[s.Kind] = true
		if m := s.Map(); len(m.Data(1)) > 1 && !m.Overlaps(2) {
			receivable++
		}
	}
	if len(kinds) != 12 || receivable < 60 {
		t.Errorf("%d kinds, %d types to receive into", len(kinds), receivable)
	}
}
