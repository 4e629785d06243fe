package table

import (
	"strings"
	"testing"
)

func TestWhatCannotBeTranslatedIsRefused(t *testing.T) {
	for row, want := range map[string]string{
		"Make >handle = nil":     "no meaning for the parameter handle",
		"Make int/colour = nil":  `does not know "colour"`,
		"Make ranks = nil":       "the array ranks needs a length",
		"Make data/dtype = nil":  "of the kind data/dtype",
		"Make batch/const = nil": "the array batch needs a length",
	} {
		functions, err := parseRow(row, "")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Header(functions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", row, err, want)
		}
	}
}
