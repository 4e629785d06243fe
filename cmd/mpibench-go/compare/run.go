package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	jobLimit = 5 * time.Minute

	// A peer that is this many times slower than the other in a row is not run
	// in it again: it cannot be the faster one, and may take minutes.
	hopeless = 50
)

// samples holds microseconds, by contender, row and run.
type samples [][][]float64

// measure runs the contenders in turn, again and again, on rows that share a setting.
func measure(mpis []contender, rows []row, runs int) (samples, error) {
	times := make(samples, len(mpis))
	for i := range times {
		times[i] = make([][]float64, len(rows))
	}
	for run := range runs {
		fmt.Fprintf(os.Stderr, "\r\033[K%s and %d more: run %d of %d", rows[0].name, len(rows)-1, run+1, runs)
		for i, c := range mpis {
			var due []int
			var specs []string
			for r := range rows {
				if run == 0 || c.ours || times.inTheRace(mpis, i, r) {
					due, specs = append(due, r), append(specs, rows[r].spec)
				}
			}
			if len(due) == 0 || c.launch(rows[0].setting) == nil {
				continue
			}
			micros, err := c.run(rows[0].setting, specs)
			if err != nil {
				return nil, err
			}
			for k, r := range due {
				times[i][r] = append(times[i][r], micros[k])
			}
		}
	}
	fmt.Fprint(os.Stderr, "\r\033[K")
	return times, nil
}

func (s samples) inTheRace(mpis []contender, contender, row int) bool {
	its, best := s[contender][row], s[s.fasterPeer(mpis, row)][row]
	return len(its) > 0 && its[0] < hopeless*best[0]
}

// ratio returns a contender's time over the faster peer's, by lower quartiles.
func (s samples) ratio(mpis []contender, contender, row int) float64 {
	return quantile(s[contender][row], 0.25) / quantile(s[s.fasterPeer(mpis, row)][row], 0.25)
}

func (s samples) fasterPeer(mpis []contender, row int) int {
	best := -1
	for i, c := range mpis {
		if !c.ours && len(s[i][row]) > 0 && (best < 0 || quantile(s[i][row], 0.25) < quantile(s[best][row], 0.25)) {
			best = i
		}
	}
	return best
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	below := int(at)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (at-float64(below))*(sorted[above]-sorted[below])
}

// run runs one job, and returns the microseconds for each spec.
func (c contender) run(s setting, specs []string) ([]float64, error) {
	args := append(c.launch(s), c.command(s)...)
	args = append(args, strings.Fields(s.options)...)
	for _, spec := range specs {
		args = append(args, strings.Fields(spec)...)
	}
	ctx, stop := context.WithTimeout(context.Background(), jobLimit)
	defer stop()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it takes its ranks along
	cmd.WaitDelay = 10 * time.Second
	start := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	if s.launch {
		return []float64{took.Seconds() * 1e6}, nil
	}
	micros := parseTimes(string(out))
	if len(micros) != len(specs) {
		return nil, fmt.Errorf("%s printed %d times for %d cases:\n%s", cmd, len(micros), len(specs), out)
	}
	return micros, nil
}

// printedTime matches the time of a case of the benchmark, or of the heat solver.
var printedTime = regexp.MustCompile(`([0-9.]+) us\b|solved in ([0-9.]+) s`)

func parseTimes(out string) (micros []float64) {
	for _, match := range printedTime.FindAllStringSubmatch(out, -1) {
		if t, err := strconv.ParseFloat(match[1], 64); err == nil {
			micros = append(micros, t)
		} else if t, err := strconv.ParseFloat(match[2], 64); err == nil {
			micros = append(micros, t*1e6)
		}
	}
	return micros
}
