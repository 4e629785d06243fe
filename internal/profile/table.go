package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"
)

// mostRows keeps each part of the table short.
const mostRows = 10

// summary adds up the ranks' totals.
type summary struct {
	computing, inMPI spread
	longest          time.Duration
	rows             map[label]*row
	collectives      map[Turn][]participation
	missing          int // ranks
}

// spread is a time of which several ranks have one each.
type spread struct {
	ranks             int
	sum, least, most  time.Duration
	quickest, slowest int
}

func (s *spread) add(rank int, t time.Duration) {
	if s.ranks == 0 || t < s.least {
		s.least, s.quickest = t, rank
	}
	if s.ranks == 0 || t > s.most {
		s.most, s.slowest = t, rank
	}
	s.ranks, s.sum = s.ranks+1, s.sum+t
}

func (s *spread) mean() time.Duration { return s.sum / time.Duration(max(s.ranks, 1)) }

// row is one site on all ranks.
type row struct {
	label
	spread
	calls, bytes  int
	late          map[int]time.Duration
	inCollectives time.Duration

	// Of the waits in the collectives that were kept: their length, and the part that each rank caused.
	sampled  float64
	evidence map[int]float64
}

func newSummary(size int) summary {
	return summary{rows: map[label]*row{}, collectives: map[Turn][]participation{}, missing: size}
}

func (s *summary) add(r *rank, t *totals) {
	var inMPI time.Duration
	times := map[*row]time.Duration{} // a compiler may have made several calls of one line
	for site, tally := range t.Tallies {
		if tally.Calls == 0 {
			continue
		}
		row := s.row(r.labels[site])
		row.calls, row.bytes, row.inCollectives = row.calls+tally.Calls, row.bytes+tally.Bytes, row.inCollectives+tally.InCollectives
		for peer, waited := range tally.Late {
			row.late[peer] += waited
		}
		if times[row] += tally.Time; !row.Region {
			inMPI += tally.Time
		}
	}
	for row, time := range times {
		row.add(r.number, time)
	}
	whole := t.Ended - t.Began
	s.inMPI.add(r.number, min(inMPI, whole)) // goroutines may have been in calls at once
	s.computing.add(r.number, max(whole-inMPI, 0))
	s.longest, s.missing = max(s.longest, whole), s.missing-1

	for _, m := range t.Collectives {
		a := participation{rank: r.number, entered: m.Entered - r.ahead, left: m.Left - r.ahead, waited: m.Waited, represents: max(t.Threshold/float64(m.Weight), 1)}
		if m.Waited > 0 {
			a.row = s.row(r.labels[m.Site])
		}
		s.collectives[m.Turn] = append(s.collectives[m.Turn], a)
	}
}

func (s *summary) row(l label) *row {
	if s.rows[l] == nil {
		s.rows[l] = &row{label: l, late: map[int]time.Duration{}, evidence: map[int]float64{}}
	}
	return s.rows[l]
}

// settle shares out the waits in collectives as the evidence does.
func (r *row) settle() {
	if r.sampled == 0 {
		r.late[nobody] += r.inCollectives
	}
	for rank, caused := range r.evidence {
		r.late[rank] += time.Duration(float64(r.inCollectives) * caused / r.sampled)
	}
}

func (s *summary) print(logs io.Writer, ranks []rank) {
	for _, all := range s.collectives {
		blame(all)
	}
	var calls, regions []*row
	whole := row{late: map[int]time.Duration{}}
	for _, r := range s.rows {
		if r.Region {
			regions = append(regions, r)
			continue
		}
		r.settle()
		calls, whole.sum = append(calls, r), whole.sum+r.sum
		for peer, waited := range r.late {
			whole.late[peer] += waited
		}
	}

	var text bytes.Buffer
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(w, "  "+strings.Join(cells, "\t")) }
	_, _ = fmt.Fprintf(w, "ompi-go: the profile of %s, over %s\n", counted(s.inMPI.ranks, "rank"), duration(s.longest))
	if s.missing > 0 {
		line("It lacks " + counted(s.missing, "rank") + " that did not finalize.")
	}
	all := s.computing.sum + s.inMPI.sum
	line("computing", percent(s.computing.sum, all), s.computing.inWords())
	line("in MPI", percent(s.inMPI.sum, all), s.inMPI.inWords())
	if share, who := whole.waiting(ranks); who != "" {
		line(share + " of the time in MPI was waiting, most of all for " + who + ".")
	}
	printRows(line, calls, []string{"call", "at", "count", "bytes", "ranks", "least", "mean", "most", "waiting", "most of all for"}, func(r *row) []string {
		share, who := r.waiting(ranks)
		return slices.Concat([]string{printable(r.Name), printable(r.place()), strconv.Itoa(r.calls), size(r.bytes)}, r.cells(), []string{share, who})
	})
	printRows(line, regions, []string{"region", "count", "ranks", "least", "mean", "most"}, func(r *row) []string {
		return append([]string{printable(r.Name), strconv.Itoa(r.calls)}, r.cells()...)
	})
	_ = w.Flush() // into memory
	var trimmed strings.Builder
	for l := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(l, " \n") + "\n")
	}
	_, _ = io.WriteString(logs, trimmed.String())
}

func printRows(line func(...string), rows []*row, headings []string, cells func(*row) []string) {
	if len(rows) == 0 {
		return
	}
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Or(cmp.Compare(b.sum, a.sum), cmp.Compare(a.Name, b.Name)) })
	line()
	line(headings...)
	for _, r := range rows[:min(len(rows), mostRows)] {
		line(cells(r)...)
	}
	if len(rows) > mostRows {
		var rest time.Duration
		for _, r := range rows[mostRows:] {
			rest += r.sum
		}
		line(fmt.Sprintf("and %d more, which took %s on all ranks together", len(rows)-mostRows, duration(rest)))
	}
}

// place leaves out the function where there is a line.
func (r *row) place() string {
	if r.Frame.Line != 0 {
		return r.Frame.Where()
	}
	return r.Frame.String()
}

// waiting returns the share of r's time that was waiting, and who caused most of that.
func (r *row) waiting(ranks []rank) (share, who string) {
	var all time.Duration
	worst := nobody
	for _, peer := range slices.Sorted(maps.Keys(r.late)) {
		if all += r.late[peer]; peer != nobody && (worst == nobody || r.late[peer] > r.late[worst]) {
			worst = peer
		}
	}
	if share = percent(all, r.sum); worst == nobody || share == "0%" {
		return share, ""
	}
	return share, fmt.Sprintf("%s (%s)", printable(ranks[worst].String()), percent(r.late[worst], all))
}

func (s *spread) cells() []string {
	return []string{strconv.Itoa(s.ranks), duration(s.least), duration(s.mean()), fmt.Sprintf("%s (rank %d)", duration(s.most), s.slowest)}
}

func (s *spread) inWords() string {
	return fmt.Sprintf("%s a rank, from %s on rank %d to %s on rank %d", duration(s.mean()), duration(s.least), s.quickest, duration(s.most), s.slowest)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func percent(part, whole time.Duration) string {
	return fmt.Sprintf("%.0f%%", 100*min(float64(part)/float64(max(whole, 1)), 1))
}

func duration(d time.Duration) string { return scaled(float64(d), 1000, "ns", "µs", "ms", "s") }
func size(bytes int) string           { return scaled(float64(bytes), 1024, "B", "KiB", "MiB", "GiB", "TiB") }

// scaled gives three digits, or as many as the last unit needs.
func scaled(n, step float64, units ...string) string {
	for ; len(units) > 1 && n >= step; units = units[1:] {
		n /= step
	}
	if n >= 100 {
		return fmt.Sprintf("%.0f %s", n, units[0])
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}

// printable quotes a text that a terminal or XML would not take for text.
func printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
