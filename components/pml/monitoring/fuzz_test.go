package monitoring

import (
	"strings"
	"testing"
)

// FuzzRow plays a rank that sends its row of the matrix to rank 0.
func FuzzRow(f *testing.F) {
	for cells := range 5 {
		f.Add([]byte(encodeRow(make([]cell, cells))))
	}
	f.Add([]byte(encodeRow([]cell{{1, 1 << 63}, {2, 1 << 63}})))
	f.Fuzz(func(t *testing.T, received []byte) {
		const ranks = 2
		m := matrix{encodeRow([]cell{{1, 8}, {0, 0}}), nil}
		if r := row(received); r.has(ranks) {
			m[1] = r
		}
		var csv, svg strings.Builder
		if writeTo(&csv, m.csv) != nil || writeTo(&svg, m.svg) != nil || strings.Count(csv.String(), ",") != ranks*(ranks+1) {
			t.Errorf("the matrix is\n%s", &csv)
		}
	})
}
