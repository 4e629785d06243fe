package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

// printTables prints Markdown, each group of rows as soon as it is measured.
func printTables(mpis []contender, o options) error {
	var t tally
	if err := t.print(mpis, o.pick(rows), o.runs); err != nil {
		return err
	}
	t.printCCosts()
	for _, own := range ownRows {
		baseline := contender{name: "baseline", bin: mpis[0].bin, launch: func(setting) []string { return mpis[0].launch(own.baseline) }}
		if err := t.print([]contender{mpis[0], baseline}, o.pick(own.rows), o.runs); err != nil {
			return err
		}
	}
	if err := t.print(withROMIO(mpis), o.pick(fileRows), o.runs); err != nil {
		return err
	}
	results, err := t.printWide(mpis, o)
	if err == nil && o.chart != "" && len(results) > 0 {
		err = os.WriteFile(o.chart, []byte(drawRatios(results)), 0o644)
	}
	if err == nil {
		err = t.printGoroutines(mpis[0], o)
	}
	switch {
	case err != nil:
		return err
	case t.rows == 0:
		return errors.New("--only and --skip leave no row")
	case o.chart != "" && len(results) == 0:
		return errors.New("--only and --skip leave no wide row for --chart")
	case t.missed > 0:
		return fmt.Errorf("%d of %d rows miss their limit", t.missed, t.rows)
	}
	return nil
}

// A tally prints tables, and counts the rows that have a limit and those that miss it.
type tally struct {
	header       string
	rows, missed int
	cCosts       []verdictLine // kept for a table of their own
}

func (t *tally) printVerdict(line verdictLine) {
	printLine(line.cells)
	if t.rows++; !line.ok {
		t.missed++
	}
}

func (t *tally) printCCosts() {
	if len(t.cCosts) > 0 {
		t.printHeader("| case | calls | more per call from C (µs) | must | verdict |")
	}
	for _, line := range t.cCosts {
		t.printVerdict(line)
	}
}

// printHeader begins a table, unless the last one has the same columns.
func (t *tally) printHeader(header string) {
	if header == t.header {
		return
	}
	t.header = header
	fmt.Printf("\n%s\n|%s\n", header, strings.Repeat(" --- |", strings.Count(header, "|")-1))
}

func printLine(cells []string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func timeColumns(mpis []contender) (header string) {
	for _, c := range mpis {
		header += " " + c.name + " (µs) |"
	}
	return header
}

func timeCells(times samples, r int, row row) []string {
	cells := []string{row.name}
	for i := range times {
		cells = append(cells, describe(times[i][r], len(times[0][r])))
	}
	return cells
}

func (t *tally) print(mpis []contender, rows []row, runs int) error {
	if len(rows) > 0 {
		t.printHeader("| case |" + timeColumns(mpis) + " ratio | spread | must / aim | verdict |")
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
			t.printVerdict(ratioLine(mpis, times, r, row))
			if calls := cCalls[row.name]; calls > 0 {
				t.cCosts = append(t.cCosts, cCostLine(row.name, calls, times[0][r], times[len(mpis)-1][r]))
			}
		}
		rows = rows[n:]
	}
	return nil
}

// ratioLine holds our time over the faster peer's against the row's limit.
func ratioLine(mpis []contender, times samples, r int, row row) verdictLine {
	ours, theirs := times[0][r], times[times.fasterPeer(mpis, r)][r]
	var ratios []float64
	for run := range min(len(ours), len(theirs)) {
		ratios = append(ratios, ours[run]/theirs[run])
	}
	ratio, l := times.ratio(mpis, 0, r), limit{row.must, row.aim}
	cells := append(timeCells(times, r, row), fmt.Sprintf("%.2f", ratio),
		fmt.Sprintf("%.2f–%.2f", quantile(ratios, 0.25), quantile(ratios, 0.75)), l.String(), l.verdict(ratio))
	return verdictLine{cells, ratio <= l.must}
}

// A limit is the most that a ratio must be, and the most that it should be. An aim of 0 is none.
type limit struct{ must, aim float64 }

func (l limit) String() string {
	if l.aim == 0 {
		return fmt.Sprint(l.must)
	}
	return fmt.Sprint(l.must, " / ", l.aim)
}

func (l limit) verdict(ratio float64) string {
	switch {
	case ratio > l.must:
		return "MISSED"
	case ratio <= l.aim:
		return "at the aim"
	}
	return "holds"
}

// A verdictLine is a line of a table, and whether it is within its limit.
type verdictLine struct {
	cells []string
	ok    bool
}

func (l limit) line(name string, ratio float64) verdictLine {
	return verdictLine{[]string{name, fmt.Sprintf("%.2f", ratio), l.String(), l.verdict(ratio)}, ratio <= l.must}
}

// cCostLine holds what a call takes more from C than from Go against cAllowance.
func cCostLine(name string, calls int, fromGo, fromC []float64) verdictLine {
	more := (quantile(fromC, 0.25) - quantile(fromGo, 0.25)) / float64(calls)
	verdict := "holds"
	if more > cAllowance {
		verdict = "MISSED"
	}
	return verdictLine{[]string{name, strconv.Itoa(calls), fmt.Sprintf("%.3f", more), fmt.Sprint(cAllowance), verdict}, more <= cAllowance}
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
