package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// printTables prints Markdown, each group of rows as soon as it is measured.
func printTables(mpis []contender, filter *regexp.Regexp, runs int) error {
	var t tally
	if err := t.print(mpis, matching(rows, filter), runs); err != nil {
		return err
	}
	t.printCCosts()
	for _, own := range ownRows {
		baseline := contender{name: "baseline", bin: mpis[0].bin, launch: func(setting) []string { return mpis[0].launch(own.baseline) }}
		if err := t.print([]contender{mpis[0], baseline}, matching(own.rows, filter), runs); err != nil {
			return err
		}
	}
	switch {
	case t.rows == 0:
		return errors.New("no row matches --only")
	case t.missed > 0:
		return fmt.Errorf("%d of %d rows miss their limit", t.missed, t.rows)
	}
	return nil
}

type tally struct {
	header       string
	rows, missed int
	cCosts       [][]string // the cells of each line
}

func (t *tally) count(ok bool) {
	if t.rows++; !ok {
		t.missed++
	}
}

func (t *tally) printCCosts() {
	if len(t.cCosts) > 0 {
		printHeader("| case | calls | more per call from C (µs) | must | verdict |")
	}
	for _, cells := range t.cCosts {
		printLine(cells)
	}
}

func printHeader(header string) {
	fmt.Printf("\n%s\n|%s\n", header, strings.Repeat(" --- |", strings.Count(header, "|")-1))
}

func printLine(cells []string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func (t *tally) print(mpis []contender, rows []row, runs int) error {
	header := "| case |"
	for _, c := range mpis {
		header += " " + c.name + " (µs) |"
	}
	header += " ratio | spread | must / aim | verdict |"
	if len(rows) > 0 && header != t.header {
		t.header = header
		printHeader(header)
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].setting == rows[0].setting {
			n++
		}
		times, err := measure(mpis, rows[:n], runs)
		if err != nil {
			return err
		}
		for r, row := range rows[:n] {
			cells, ok := judge(mpis, times, r, row)
			printLine(cells)
			t.count(ok)
			if calls := cCalls[row.name]; calls > 0 {
				cells, ok := judgeC(row.name, calls, times[0][r], times[len(mpis)-1][r])
				t.cCosts = append(t.cCosts, cells)
				t.count(ok)
			}
		}
		rows = rows[n:]
	}
	return nil
}

func judge(mpis []contender, times samples, r int, row row) (cells []string, ok bool) {
	cells = []string{row.name}
	for i := range mpis {
		cells = append(cells, describe(times[i][r], len(times[0][r])))
	}
	ours, theirs := times[0][r], times[times.fasterPeer(mpis, r)][r]
	ratio := quantile(ours, 0.25) / quantile(theirs, 0.25)
	var ratios []float64
	for run := range min(len(ours), len(theirs)) {
		ratios = append(ratios, ours[run]/theirs[run])
	}
	limits, verdict := fmt.Sprint(row.must), "holds"
	if row.aim > 0 {
		limits += fmt.Sprint(" / ", row.aim)
	}
	if ratio > row.must {
		verdict = "MISSED"
	} else if ratio <= row.aim {
		verdict = "at the aim"
	}
	return append(cells, fmt.Sprintf("%.2f", ratio),
		fmt.Sprintf("%.2f–%.2f", quantile(ratios, 0.25), quantile(ratios, 0.75)), limits, verdict), ratio <= row.must
}

func judgeC(name string, calls int, fromGo, fromC []float64) (cells []string, ok bool) {
	more := (quantile(fromC, 0.25) - quantile(fromGo, 0.25)) / float64(calls)
	verdict := "holds"
	if more > cAllowance {
		verdict = "MISSED"
	}
	return []string{name, strconv.Itoa(calls), fmt.Sprintf("%.3f", more), fmt.Sprint(cAllowance), verdict}, more <= cAllowance
}

// describe returns the lower quartile, to three digits.
func describe(micros []float64, runs int) string {
	if len(micros) == 0 {
		return ""
	}
	t := quantile(micros, 0.25)
	text := strconv.FormatFloat(t, 'f', max(0, 2-int(math.Floor(math.Log10(t)))), 64)
	if len(micros) == 1 && runs > 1 {
		text += " (one run)"
	}
	return text
}
