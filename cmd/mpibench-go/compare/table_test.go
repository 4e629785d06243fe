package main

import (
	"slices"
	"strings"
	"testing"
)

func TestARowIsJudgedByLowerQuartilesAgainstTheFasterPeer(t *testing.T) {
	mpis := []contender{{ours: true}, {}, {}}
	times := samples{{{9, 3, 1, 2, 4}}, {{9000}}, {{4, 5, 3, 8, 6}}}
	for must, want := range map[float64]string{
		0.5: "case|2.00|9000 (one run)|4.00|0.50|0.33–0.67|0.5 / 0.1|holds",
		0.4: "case|2.00|9000 (one run)|4.00|0.50|0.33–0.67|0.4 / 0.1|MISSED",
	} {
		line := ratioLine(mpis, times, 0, row{name: "case", must: must, aim: 0.1})
		if got := strings.Join(line.cells, "|"); got != want || line.ok != (must == 0.5) {
			t.Errorf("got %s, %v; want %s", got, line.ok, want)
		}
	}
	if times.inTheRace(mpis, 1, 0) || !times.inTheRace(mpis, 2, 0) {
		t.Error("the wrong peer would be run again")
	}
}

func TestTheCostOfCIsJudgedPerCall(t *testing.T) {
	for calls, want := range map[int]string{2: "case|2|0.250|0.2|MISSED", 4: "case|4|0.125|0.2|holds"} {
		line := cCostLine("case", calls, []float64{1}, []float64{1.5})
		if got := strings.Join(line.cells, "|"); got != want || line.ok != (calls == 4) {
			t.Errorf("got %s, %v; want %s", got, line.ok, want)
		}
	}
	for name := range cCalls {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.name == name }) {
			t.Errorf("there is no row %q", name)
		}
	}
}

func TestParseTimes(t *testing.T) {
	if got := parseTimes("a warning for us\nbarrier   0.25 us\nsolved in 0.5 s: 3 cells\n"); !slices.Equal(got, []float64{0.25, 500_000}) {
		t.Errorf("got %v", got)
	}
}
