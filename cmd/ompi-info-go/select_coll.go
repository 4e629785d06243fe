package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/core"
)

// The choice for an operation depends on the size of its blocks, so two are shown.
const smallBlock, largeBlock = 8, 1 << 20

// collDecision is the choice for a blocking call of one operation on all ranks.
type collDecision struct {
	decision
	Bytes     int    `json:"bytes"`
	Algorithm string `json:"algorithm"`

	err error
}

// chooseColls returns for each operation the choice for small blocks, then for large ones.
func chooseColls(j *core.Instance) []collDecision {
	describe := func(s collective.Selection, bytes int) collDecision {
		refusals := make([]string, len(s.Declined))
		for i, r := range s.Declined {
			refusals[i] = r.Component + ": " + r.Reason
		}
		return collDecision{decide(s.Op.String(), j.Colls.Statuses(), refusals, s.Component), bytes, s.Algorithm, s.Err}
	}
	small, large := j.Collectives.Select(j.Rank, j.Size, smallBlock), j.Collectives.Select(j.Rank, j.Size, largeBlock)
	var decisions []collDecision
	for op := range small {
		decisions = append(decisions, describe(small[op], smallBlock), describe(large[op], largeBlock))
	}
	return decisions
}

func (d collDecision) cell() string {
	if d.Algorithm == "" {
		return cmp.Or(d.Chosen, "none")
	}
	return d.Chosen + " (" + d.Algorithm + ")"
}

// writeColls writes a table of the choices, and then each reason once.
func writeColls(w *bytes.Buffer, decisions []collDecision) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(table, "\ncoll for\tblocks of 8 B\tblocks of 1 MiB\n")
	for pair := range slices.Chunk(decisions, 2) {
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", pair[0].For, pair[0].cell(), pair[1].cell())
	}
	_ = table.Flush() // into memory

	var losers []loser
	for _, d := range decisions {
		for _, l := range d.Lost {
			if !slices.Contains(losers, l) {
				losers = append(losers, l)
			}
		}
	}
	slices.SortStableFunc(losers, func(a, b loser) int { return cmp.Compare(a.Name, b.Name) })
	w.WriteString("\n")
	for _, l := range losers {
		fmt.Fprintf(w, "    not %s: %s%s\n", l.Name, l.Reason, occasions(decisions, l))
	}
}

// occasions says when a component lost for one reason, or nothing if it always did.
func occasions(decisions []collDecision, l loser) string {
	var when []string
	always := true
	for pair := range slices.Chunk(decisions, 2) {
		small, large := slices.Contains(pair[0].Lost, l), slices.Contains(pair[1].Lost, l)
		always = always && small && large
		switch {
		case small && large:
			when = append(when, pair[0].For)
		case small:
			when = append(when, "small "+pair[0].For)
		case large:
			when = append(when, "large "+pair[0].For)
		}
	}
	if always {
		return ""
	}
	return "\n        for " + strings.Join(when, ", ")
}
