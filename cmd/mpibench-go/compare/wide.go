package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A wideGroup is the rows of mpibench-go --wide that one job measures.
type wideGroup struct {
	name    string
	setting setting
	specs   string // "halo:8,4096" is two rows
}

var wideGroups = []wideGroup{
	{"2 ranks, shm", setting{program: wideProgram, ranks: 2}, `
		sendrecv:8,4096,262144 halo:8,4096,262144 ssend:8 probe:8 testloop:8 waitany:8 unexpected:8 persistent:8,4096
		face:8 particles:65536 scattered:65536 maketype:65536
		bcast:8,4096,262144 reduce:8,4096,262144 allreduce:8,4096,262144 maxloc:16,4096 userop:4096
		gather:8,4096,262144 scatter:8,4096,262144 gatherv:4096 allgather:8,4096,262144 allgatherv:4096
		alltoall:8,4096,262144 alltoallv:512,65536 reducescatter:4096 scan:8 iallreduce:8,4096,262144 ibarrier:8
		neighbors:4096 dup:8 split:8
		put:8,262144 get:8,262144 accumulate:8,4096 putcreated:8,262144 getcreated:8,262144 fence:8 lockput:8 makewin:4096`},
	{"2 ranks of 2 threads", setting{program: wideProgram, ranks: 2, threads: 2}, "threads:8"},
	{"2 ranks, TCP", setting{program: wideProgram, ranks: 2, tcp: true},
		"halo:8,4096,262144 allreduce:8,4096,262144 alltoallv:65536 iallreduce:8 dup:8"},
	{"8 ranks, shm", setting{program: wideProgram, ranks: 8}, `
		halo:8,65536 bcast:4096 allreduce:4096 gatherv:4096 allgatherv:4096 alltoall:4096 alltoallv:512,65536
		iallreduce:8 dup:8 split:8`},
}

func (g wideGroup) rows() (rows []row) {
	for item := range strings.FieldsSeq(g.specs) {
		name, sizes, _ := strings.Cut(item, ":")
		for size := range strings.SplitSeq(sizes, ",") {
			spec := name + ":" + size
			rows = append(rows, row{name: "wide, " + g.name + ": " + spec, setting: g.setting, spec: spec})
		}
	}
	return rows
}

// A language is one that ompi-go is called from, with its limits on the wide rows.
type language struct {
	name        string
	mean, worst limit
}

var languages = [2]language{{"Go", limit{0.6, 0.45}, limit{1.1, 1.0}}, {"C", limit{0.7, 0.55}, limit{1.5, 1.0}}}

// wideResult is a row's time over the faster peer's, from each of the languages.
type wideResult struct {
	group, spec string
	ratios      [len(languages)]float64
}

// printWide measures the wide rows, and prints them and their summary.
func (t *tally) printWide(mpis []contender, o options) (results []wideResult, _ error) {
	for _, group := range wideGroups {
		rows := o.pick(group.rows())
		if len(rows) == 0 {
			continue
		}
		for r := range rows {
			rows[r].setting.options = o.wideOptions()
		}
		times, err := measure(mpis, rows, o.runs)
		if err != nil {
			return nil, err
		}
		t.printHeader("| case |" + timeColumns(mpis) + " ratio from Go | ratio from C |")
		for r, row := range rows {
			result := wideResult{group.name, row.spec, [...]float64{times.ratio(mpis, 0, r), times.ratio(mpis, len(mpis)-1, r)}}
			printLine(append(timeCells(times, r, row), fmt.Sprintf("%.2f", result.ratios[0]), fmt.Sprintf("%.2f", result.ratios[1])))
			results = append(results, result)
		}
	}
	if len(results) > 0 {
		t.printHeader(fmt.Sprintf("| of %d wide rows | ratio | must / aim | verdict |", len(results)))
		for _, line := range summarize(results) {
			t.printVerdict(line)
		}
	}
	return results, nil
}

// worstShown is how many of the worst rows a summary has, and more if more miss their limit.
const worstShown = 5

func summarize(results []wideResult) (lines []verdictLine) {
	for i, l := range languages {
		lines = append(lines, l.mean.line("from "+l.name+": geometric mean", geometricMean(results, i)))
		worst := slices.SortedStableFunc(slices.Values(results), func(a, b wideResult) int { return cmp.Compare(b.ratios[i], a.ratios[i]) })
		for place, r := range worst {
			if place < worstShown || r.ratios[i] > l.worst.must {
				lines = append(lines, l.worst.line(fmt.Sprintf("from %s: %s, %s", l.name, r.spec, r.group), r.ratios[i]))
			}
		}
	}
	return lines
}

func geometricMean(results []wideResult, language int) float64 {
	sum := 0.0
	for _, r := range results {
		sum += math.Log(r.ratios[language])
	}
	return math.Exp(sum / float64(len(results)))
}

// printGoroutines compares the time of a message among many goroutines with that between two.
func (t *tally) printGoroutines(ours contender, o options) error {
	sending := func(goroutines int) row {
		return row{
			name:    fmt.Sprintf("wide, %d goroutines over one", goroutines),
			setting: setting{program: wideProgram, ranks: 2}, spec: "goroutines:" + strconv.Itoa(goroutines),
		}
	}
	many := o.pick([]row{sending(8), sending(64)})
	if len(many) == 0 {
		return nil
	}
	times, err := measure([]contender{ours}, append([]row{sending(1)}, many...), o.runs)
	if err != nil {
		return err
	}
	t.printHeader("| case | a message (µs) | with one goroutine (µs) | ratio | must / aim | verdict |")
	for r, row := range many {
		one, these := times[0][0], times[0][r+1]
		line := limit{2, 1.3}.line(row.name, quantile(these, 0.25)/quantile(one, 0.25))
		line.cells = slices.Insert(line.cells, 1, describe(these, o.runs), describe(one, o.runs))
		t.printVerdict(line)
	}
	return nil
}
