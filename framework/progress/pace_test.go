package progress

import (
	"slices"
	"testing"
	"time"
)

const ms = time.Millisecond

func TestOnlyARecurringHogStopsTheYielding(t *testing.T) {
	p := pace{watch: stopwatch{epoch: time.Unix(0, 0)}}
	var ends []time.Duration
	for range 8 {
		p.backOff(p.pausedUntil + ms)
		ends = append(ends, p.pausedUntil)
	}
	if want := []time.Duration{0, 4 * ms, 8 * ms, 16 * ms, 32 * ms, 64 * ms, longestPause, 2 * longestPause}; !slices.Equal(ends, want) {
		t.Errorf("the pauses end at %v, want %v", ends, want)
	}
	p.wary = 0
	if p.backOff(time.Second); p.pausedUntil > time.Second {
		t.Errorf("one hog after a calm stopped the yielding until %v", p.pausedUntil)
	}
}

func TestRanksYieldAgainTogether(t *testing.T) {
	var ends []time.Time
	for _, started := range []time.Duration{0, 7 * ms, 13 * ms} {
		p := pace{watch: stopwatch{epoch: time.Unix(0, int64(started))}, wary: 1, pause: longestPause}
		p.backOff(20*ms + started)
		ends = append(ends, p.watch.epoch.Add(p.pausedUntil))
	}
	if len(slices.CompactFunc(slices.Clone(ends), time.Time.Equal)) != 1 {
		t.Errorf("the pauses end at %v", ends)
	}
}

func TestAFixedPaceLearnsNothingFromItsOffers(t *testing.T) {
	for _, crowded := range []bool{false, true} {
		p := newPace(Options{FixedPace: true, Crowded: crowded})
		for range 2 * calmYields {
			p.offering = p.watch.now() - 2*hoggedYield
			p.offer()
		}
		if p.spinsFirst() == crowded || p.pausedUntil != 0 {
			t.Errorf("crowded %v: it spins first: %v, and pauses until %v", crowded, p.spinsFirst(), p.pausedUntil)
		}
	}
}

func TestMigrationsThatDoNotHelpComeEverMoreSeldom(t *testing.T) {
	var (
		p     pace
		tries []time.Duration
	)
	for now := time.Duration(0); now < 200*ms; now += leastMigrationGap {
		if p.migrationIsDue(now) {
			tries = append(tries, now/leastMigrationGap)
		}
	}
	if want := []time.Duration{0, 1, 3, 7, 15, 31, 63, 127, 255, 383}; !slices.Equal(tries, want) {
		t.Errorf("it tries after %d gaps, want %d", tries, want)
	}
	if !p.migrationIsDue(time.Second) || !p.migrationIsDue(time.Second+leastMigrationGap) {
		t.Error("after a calm, the tries did not start over")
	}
	if p.Crowded = true; p.migrationIsDue(time.Minute) {
		t.Error("it tries on a node that has no idle CPU")
	}
}
