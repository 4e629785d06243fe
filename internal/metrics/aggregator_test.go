package metrics

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

func TestAggregatorWithASlowRank(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked []uint64
		a := NewAggregator(1, func(_ int, m control.Scrape) { asked = append(asked, m.Serial) })
		answer := func(serial uint64) {
			samples := fmt.Appendf(nil, `[{"Name": %q, "Value": %d}]`, waited, serial)
			if err := a.Take(0, control.Metrics{Serial: serial, Samples: samples}); err != nil {
				t.Error(err)
			}
		}
		expect := func(takes time.Duration, value, up float64) {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), scrapeTimeout)
			defer cancel()
			start := time.Now()
			if got := a.scrape(ctx)[0]; got[0].Value != value || got[1].Value != up || time.Since(start) != takes {
				t.Errorf("got %v after %v, want %v and %v after %v", got, time.Since(start), value, up, takes)
			}
		}
		answer(0)
		expect(scrapeTimeout, 0, 0)
		expect(scrapeTimeout, 0, 0)

		// The late answer to the first scrape is not good enough for the third.
		time.AfterFunc(scrapeTimeout/4, func() { answer(1) })
		time.AfterFunc(scrapeTimeout/2, func() { answer(3) })
		expect(scrapeTimeout/2, 3, 1)

		time.AfterFunc(scrapeTimeout/4, func() { a.Left(0) })
		expect(scrapeTimeout/4, 3, 0)
		expect(0, 3, 0)
		if want := []uint64{1, 3, 4}; !slices.Equal(asked, want) {
			t.Errorf("the rank was asked for %v, want %v", asked, want)
		}
	})
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"9464": {"127.0.0.1", 9464}, ":9464": {"127.0.0.1", 9464}, "0.0.0.0:1": {"0.0.0.0", 1}, "[::1]:0": {"::1", 0},
	} {
		if got, err := ParseAddress(text); err != nil || *got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "host", "host:", "-1", "65536", "::1", "http://host:1"} {
		if got, err := ParseAddress(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestNothingIsExportedUnasked(t *testing.T) {
	t.Setenv(Variable, "")
	if e, err := (Settings{}).Open(new(Source), 0, new(control.Conn), t.Output()); e != nil || err != nil {
		t.Errorf("got %v, %v", e, err)
	}
}
