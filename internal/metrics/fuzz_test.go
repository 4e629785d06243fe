package metrics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// FuzzSamples checks that nothing which rank 0 reports can hide rank 1.
func FuzzSamples(f *testing.F) {
	good := fmt.Sprintf(`[{"Name": %q, "Value": 7}]`, waited)
	f.Add([]byte(good))
	f.Add(fmt.Appendf(nil, `[{"Name": %q, "Labels": ["one too many"]}, {"Name": %q}, {"Name": "new"}]`, waited, RankUp))
	f.Fuzz(func(t *testing.T, samples []byte) {
		a := NewAggregator(2, func(int, control.Scrape) {})
		_ = a.Take(0, control.Metrics{Last: true, Samples: samples})
		if err := a.Take(1, control.Metrics{Last: true, Samples: []byte(good)}); err != nil {
			t.Fatal(err)
		}
		page := httptest.NewRecorder()
		a.ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
		if text := page.Body.String(); !strings.Contains(text, waited+`{rank="1"} 7`) || strings.Count(text, RankUp+`{rank="0"}`) != 1 {
			t.Errorf("the page is\n%s", page.Body)
		}
	})
}
