package profile

import (
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/framework"
)

func TestFewCallsAreTimedAndStandForAll(t *testing.T) {
	const calls, each, stall = 1_000_000, 100 * time.Nanosecond, 5 * time.Millisecond
	r, _ := Settings{Table: true}.Open(Host{Host: framework.Host{Size: 1}})
	at := ForeignSite{Name: "MPI_Test", Caller: 1}
	timed := 0
	for left := calls; left > 0; timed++ {
		took := each
		if timed == 1000 { // the thread loses its CPU, which says nothing of other calls
			took += stall
		}
		untimed := min(r.Timed(at, 8, took, true), left-1)
		r.Count(at, untimed, 8*untimed, false)
		left -= 1 + untimed
	}
	got := r.totals(0).Tallies[0]
	if off := (got.Time - calls*each - stall).Abs(); got.Calls != calls || got.Bytes != 8*calls || off > calls*each/1000 || timed > calls/100 {
		t.Errorf("got %+v from %d timings", got, timed)
	}
}

func TestSitesAreBounded(t *testing.T) {
	s := newSites()
	for i := range 3 * mostSites {
		s.foreign(ForeignSite{Name: "MPI_Send", Caller: uintptr(i + 1)})
		s.find(siteKey{label: label{Name: time.Duration(i).String(), Region: true}})
	}
	if len(s.all) != 2*mostSites+2 {
		t.Errorf("there are %d sites", len(s.all))
	}
}
