// Mpibench-go measures ompi-go. Run it under a launcher:
//
//	mpirun-go -n 2 mpibench-go [--touch] all | CASE[:BYTES]...
//	mpirun-go -n RANKS mpibench-go --wide all | CASE[:BYTES]...
//	mpirun-go -n RANKS mpibench-go --tune [-o FILE]
//
// It prints a line for each case, with the time of one operation in
// microseconds. The folder twin holds the same benchmark in C, for other MPIs,
// and the command in the folder compare runs them side by side.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/cmd/mpibench-go/wide"
	"github.com/ompi-go/ompi-go/mpi"
)

// standardCases is what the argument "all" stands for.
var standardCases = []string{
	"pingpong:8", "pingpong:1024", "pingpong:65536", "pingpong:4194304",
	"stream:8", "stream:1048576", "strided:65536",
	"barrier", "allreduce:8", "allreduce:1048576", "bcast:1048576", "alltoall:65536",
	"put:8", "get:8", "fetchop", "accumulate:1048576",
}

func main() {
	touch := flag.Bool("touch", false, "rewrite each buffer before it is sent, and read it after it is received")
	wideCases := flag.Bool("wide", false, "run the cases of the calls that real programs make")
	round := flag.Duration("round", 0, "length of each round of a measurement (default 30ms; 20ms with --wide, 5ms with --tune)")
	tune := flag.Bool("tune", false, "time every collective algorithm, and write the fastest as a rules file")
	rules := flag.String("o", "ompi-go.rules", "the `file` that --tune writes")
	largest := flag.Int("largest", 4<<20, "the largest message that --tune tries, in `bytes`")
	flag.Usage = usage
	flag.Parse()
	specs := flag.Args()
	if *wideCases && (*touch || *tune) {
		fmt.Fprintln(os.Stderr, "mpibench-go: --wide goes with neither --touch nor --tune")
		os.Exit(2)
	}
	if *tune {
		if len(specs) > 0 {
			fmt.Fprintf(os.Stderr, "mpibench-go: --tune takes no cases; name its file with -o %s\n", specs[0])
			os.Exit(2)
		}
		mpi.Main(tuner{*rules, *largest, cmp.Or(*round, 5*time.Millisecond)}.run, mpi.WithComponents(trialFactory))
		return
	}
	if slices.Equal(specs, []string{"all"}) {
		specs = allCases(*wideCases)
	}
	mpi.Main(func(world *mpi.Comm) error {
		if len(specs) == 0 && world.Rank() == 0 {
			usage()
		}
		if *wideCases {
			return report(world, specs, wideTimer{world, wide.NewBench(world), cmp.Or(*round, wideRound)}.parse)
		}
		return report(world, specs, run{touch: *touch, round: cmp.Or(*round, 30*time.Millisecond), comm: world}.parse)
	})
}

func allCases(ofWide bool) (specs []string) {
	if !ofWide {
		return standardCases
	}
	for _, c := range wide.Cases() {
		specs = append(specs, c.Name+":4096")
	}
	return append(specs, goroutinesCase+":1", goroutinesCase+":8", goroutinesCase+":64")
}

// A measurement returns the microseconds of one operation.
type measurement func() (float64, error)

// report parses all specs before it measures any.
func report(world *mpi.Comm, specs []string, parse func(spec string) (measurement, error)) (err error) {
	measurements := make([]measurement, len(specs))
	for i, spec := range specs {
		if measurements[i], err = parse(spec); err != nil {
			return err
		}
	}
	for i, measure := range measurements {
		micros, err := measure()
		if err != nil {
			return fmt.Errorf("%s: %w", specs[i], err)
		}
		if world.Rank() == 0 {
			fmt.Printf("%-20s %12.4f us\n", specs[i], micros)
		}
	}
	return nil
}

func usage() {
	fmt.Fprint(os.Stderr, "usage: mpirun-go -n RANKS mpibench-go [--touch | --wide] all | CASE[:BYTES]...\n"+
		"       mpirun-go -n RANKS mpibench-go --tune [-o FILE]\n\ncases:\n")
	list := func(name, help string) { fmt.Fprintf(os.Stderr, "  %-13s %s\n", name, help) }
	for _, c := range cases {
		list(c.name, c.help)
	}
	fmt.Fprint(os.Stderr, "\ncases of --wide:\n")
	for _, c := range wide.Cases() {
		list(c.Name, c.Help)
	}
	list(goroutinesCase+":N", "one of 2 million messages that N goroutines send to as many")
	fmt.Fprint(os.Stderr, "\nflags:\n")
	flag.PrintDefaults()
}

// parse returns the measurement of a spec, with r's settings and on its ranks.
func (r run) parse(spec string) (measurement, error) {
	name, bytes, err := parseSpec(spec)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(cases, func(c benchCase) bool { return c.name == name })
	if i < 0 {
		return nil, unknownCase(name)
	}
	r.benchCase, r.bytes = cases[i], bytes
	return r.measure, nil
}

func parseSpec(spec string) (name string, bytes int, err error) {
	name, size, sized := strings.Cut(spec, ":")
	if !sized {
		return name, 8, nil
	}
	if bytes, err = strconv.Atoi(size); err != nil || bytes < 0 {
		return "", 0, fmt.Errorf("%q is not a number of bytes", size)
	}
	return name, bytes, nil
}

func unknownCase(name string) error {
	return fmt.Errorf("there is no case %q; see mpibench-go -h", name)
}
