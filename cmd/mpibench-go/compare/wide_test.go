package main

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/cmd/mpibench-go/wide"
)

func TestEveryWideCaseHasARowAndATwin(t *testing.T) {
	twin, err := os.ReadFile("../twin/wide.c")
	if err != nil {
		t.Fatal(err)
	}
	var all []row
	for _, group := range wideGroups {
		all = append(all, group.rows()...)
	}
	if len(all) != 89 {
		t.Errorf("there are %d wide rows", len(all))
	}
	all = append(all, fileRows...)
	for _, c := range wide.Cases() {
		if !slices.ContainsFunc(all, func(r row) bool { return strings.HasPrefix(r.spec, c.Name+":") }) || !strings.Contains(string(twin), `{"`+c.Name+`", `) {
			t.Errorf("%s has no row, or no twin", c.Name)
		}
	}
}

var twoResults = []wideResult{{"shm", "halo:8", [2]float64{0.125, 0.5}}, {"TCP", "dup:8", [2]float64{2, 1.28}}}

func TestWideRowsAreJudgedByTheirMeanAndTheirWorst(t *testing.T) {
	var got []string
	for _, line := range summarize(twoResults) {
		if got = append(got, strings.Join(line.cells, "|")); line.ok == (line.cells[3] == "MISSED") {
			t.Errorf("%v counts as ok: %v", line.cells, line.ok)
		}
	}
	if want := []string{
		"from Go: geometric mean|0.50|0.6 / 0.45|holds",
		"from Go: dup:8, TCP|2.00|1.1 / 1|MISSED",
		"from Go: halo:8, shm|0.12|1.1 / 1|at the aim",
		"from C: geometric mean|0.80|0.7 / 0.55|MISSED",
		"from C: dup:8, TCP|1.28|1.5 / 1|holds",
		"from C: halo:8, shm|0.50|1.5 / 1|at the aim",
	}; !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestTheChartPlacesEachRatio(t *testing.T) {
	var chart struct {
		Marks []struct {
			X float64 `xml:"cx,attr"`
		} `xml:"circle"`
	}
	if err := xml.Unmarshal([]byte(drawRatios(twoResults)), &chart); err != nil {
		t.Fatal(err)
	}
	// The legend has the first two, and the scale runs from 1/8 to 2.
	if m := chart.Marks; len(m) != 6 || m[2].X != labelWidth || m[3].X != labelWidth+plotWidth/2 || m[4].X != labelWidth+plotWidth {
		t.Errorf("the marks are at %v", m)
	}
}
