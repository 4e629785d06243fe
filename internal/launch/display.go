package launch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/stdio"
)

// Warn prints a warning before the job runs, unless it is to be quiet.
func (j *Job) Warn(text string) {
	if !j.Settings.Quiet {
		fmt.Fprintln(stdio.Err, warningPrefix+text)
	}
}

const warningPrefix = "mpirun-go: warning: "

// display shows what was asked for of the layout, on the streams and in the shape that Open MPI 5 does.
func (w *world) display(ctx context.Context) error {
	var out, err strings.Builder
	settings := w.job.Settings
	if settings.Display.Allocation && w.spawn == nil {
		w.writeAllocation(&out)
	}
	if settings.Display.Map || w.job.dry() {
		w.writeMap(&out)
	}
	for _, warning := range w.layout.Warnings {
		if !settings.Quiet {
			fmt.Fprintln(&err, warningPrefix+warning)
		}
	}
	if settings.Display.Bindings {
		w.writeBindings(&err)
	}
	return w.printer.show(ctx, out.String(), err.String())
}

func (w *world) writeAllocation(b *strings.Builder) {
	b.WriteString("======================   ALLOCATED NODES   ======================\n")
	if source := w.job.Allocation.Source; source != "" {
		fmt.Fprintf(b, "From %s\n", source)
	}
	for _, h := range w.layout.Pool {
		fmt.Fprintf(b, "    %s: slots=%d max_slots=%d\n", place.DisplayName(h.Name), h.Slots, h.MaxSlots)
	}
	b.WriteString("=================================================================\n")
}

func (w *world) writeMap(b *strings.Builder) {
	b.WriteString("========================   JOB MAP   ========================\n")
	var policies []string
	for _, p := range w.job.Programs {
		policies = append(policies, p.Placement.Policy.Describe())
	}
	fmt.Fprintln(b, strings.Join(slices.Compact(policies), "\n"))
	ranks := map[string][]int{}
	for rank, n := range w.layout.Nodes {
		ranks[w.layout.Hosts[n]] = append(ranks[w.layout.Hosts[n]], rank)
	}
	for _, h := range w.layout.Pool {
		if ranks[h.Name] != nil {
			fmt.Fprintf(b, "\nData for node: %s\tNum slots: %d\tMax slots: %d\tNum procs: %d\n", place.DisplayName(h.Name), h.Slots, h.MaxSlots, len(ranks[h.Name]))
		}
		for _, rank := range ranks[h.Name] {
			bound, _ := w.binding(rank)
			fmt.Fprintf(b, "        App: %d Process rank: %d Bound: %s\n", w.layout.Programs[rank], rank, bound)
		}
	}
	b.WriteString("=============================================================\n")
}

func (w *world) writeBindings(b *strings.Builder) {
	job := ""
	if w.spawn != nil {
		job = " of a spawned job"
	}
	for rank, n := range w.layout.Nodes {
		state := "is not bound"
		if where, bound := w.binding(rank); bound {
			state = "bound to " + where
		}
		fmt.Fprintf(b, "[%s] Rank %d%s %s\n", place.DisplayName(w.layout.Hosts[n]), rank, job, state)
	}
}

func (w *world) binding(rank int) (where string, bound bool) {
	cpus := w.layout.Affinities[rank].Bound
	if cpus == nil {
		return "N/A", false
	}
	return w.hardware(w.layout.Hosts[w.layout.Nodes[rank]]).Topology().Describe(cpus), true
}

// narrate says, for --verbose, what the launcher does.
func (w *world) narrate(format string, args ...any) {
	if w.job.Verbose {
		w.printer.announce("mpirun-go: " + fmt.Sprintf(format, args...))
	}
}
