package monitoring

import (
	"encoding/xml"
	"strings"
	"testing"
)

// ring returns a matrix in which rank r has sent step*r+step bytes to the next.
func ring(ranks int, step uint64) (m matrix) {
	for rank := range ranks {
		cells := make([]cell, ranks)
		cells[(rank+1)%ranks] = cell{1, step * uint64(rank+1)}
		m = append(m, encodeRow(cells))
	}
	return m
}

func TestHeatMap(t *testing.T) {
	for want, m := range map[string]matrix{
		"ranks: 2, messages: 2, in all: 0 B":                        ring(2, 0),
		"rank 0 to rank 0: 2048 bytes":                              ring(1, 2048),
		`fill="#37105a" shape-rendering="crispEdges"><title>rank 2`: ring(3, 1),
		"the record of rank 2 is incomplete or lost":                append(ring(3, 1)[:2], nil),
		"ranks 0-2 to ranks 0-2: 3 bytes, messages: 2":              ring(301, 1),
		"rank 300 to ranks 0-2: 301 bytes":                          ring(301, 1),
	} {
		var svg strings.Builder
		if err := writeTo(&svg, m.svg); err != nil {
			t.Fatal(err)
		}
		if err := xml.Unmarshal([]byte(svg.String()), new(struct{})); err != nil {
			t.Error(err)
		}
		if text := svg.String(); !strings.Contains(text, want) || strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Errorf("want %q in\n%.3000s", want, text)
		}
	}
}
