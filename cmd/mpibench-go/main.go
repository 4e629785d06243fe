// Mpibench-go measures ompi-go. Run it under a launcher:
//
//	mpirun-go -n 2 mpibench-go [--touch] all | CASE[:BYTES]...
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
	round := flag.Duration("round", 0, "length of each of the five rounds of a measurement (default 30ms, or 5ms with --tune)")
	tune := flag.Bool("tune", false, "time every collective algorithm, and write the fastest as a rules file")
	rules := flag.String("o", "ompi-go.rules", "the `file` that --tune writes")
	largest := flag.Int("largest", 4<<20, "the largest message that --tune tries, in `bytes`")
	flag.Usage = usage
	flag.Parse()
	specs := flag.Args()
	if *tune {
		if len(specs) > 0 {
			fmt.Fprintf(os.Stderr, "mpibench-go: --tune takes no cases; name its file with -o %s\n", specs[0])
			os.Exit(2)
		}
		mpi.Main(tuner{*rules, *largest, cmp.Or(*round, 5*time.Millisecond)}.run, mpi.WithComponents(trialFactory))
		return
	}
	if slices.Equal(specs, []string{"all"}) {
		specs = standardCases
	}
	mpi.Main(func(world *mpi.Comm) error {
		if len(specs) == 0 && world.Rank() == 0 {
			usage()
		}
		runs := make([]run, len(specs))
		for i, spec := range specs {
			var err error
			if runs[i], err = parseRun(spec); err != nil {
				return err
			}
			runs[i].touch, runs[i].round = *touch, cmp.Or(*round, 30*time.Millisecond)
		}
		for i, r := range runs {
			micros, err := r.measure(world)
			if err != nil {
				return fmt.Errorf("%s: %w", specs[i], err)
			}
			if world.Rank() == 0 {
				fmt.Printf("%-20s %12.4f us\n", specs[i], micros)
			}
		}
		return nil
	})
}

func usage() {
	fmt.Fprint(os.Stderr, "usage: mpirun-go -n RANKS mpibench-go [--touch] all | CASE[:BYTES]...\n"+
		"       mpirun-go -n RANKS mpibench-go --tune [-o FILE]\n\ncases:\n")
	for _, c := range cases {
		fmt.Fprintf(os.Stderr, "  %-10s %s\n", c.name, c.help)
	}
	fmt.Fprint(os.Stderr, "\nflags:\n")
	flag.PrintDefaults()
}

func parseRun(spec string) (run, error) {
	name, size, sized := strings.Cut(spec, ":")
	i := slices.IndexFunc(cases, func(c benchCase) bool { return c.name == name })
	if i < 0 {
		return run{}, fmt.Errorf("there is no case %q; see mpibench-go -h", name)
	}
	r := run{benchCase: cases[i], bytes: 8}
	if sized {
		var err error
		if r.bytes, err = strconv.Atoi(size); err != nil || r.bytes < 0 {
			return run{}, fmt.Errorf("%q is not a number of bytes", size)
		}
	}
	return r, nil
}
