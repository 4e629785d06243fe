// Package typecases supplies the tests of datatypes, messages and accumulation
// with types to try: recorded cases, seeded random ones, and a naive model of the
// standard's type maps that says what each should do.
package typecases

import (
	_ "embed"
	"encoding/json"
	"testing"
)

//go:embed testdata/datatypes.json
var casesJSON []byte

// Case is a type with the answers that the standard gives for it, which were also
// compared with MPICH and Open MPI.
type Case struct {
	Name       string
	Spec       *Spec `json:"type"`
	Size       int
	LB         int
	Extent     int
	TrueLB     int      `json:"true_lb"`
	TrueExtent int      `json:"true_extent"`
	Runs       [][2]int `json:"offsets"` // displacement and length, in pack order, of two items
	Single     string   // the one predefined type of the data, for [Basic]; empty if there is none
	Elements   int      // how many of Single an item holds
}

// Cases returns the recorded cases.
func Cases(t testing.TB) []Case {
	t.Helper()
	var file struct{ Cases []Case }
	if err := json.Unmarshal(casesJSON, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("reading the datatype cases: %d found, error %v", len(file.Cases), err)
	}
	return file.Cases
}
