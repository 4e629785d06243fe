// Compare measures ompi-go beside Open MPI and MPICH. From the module's root:
//
//	go run ./cmd/mpibench-go/compare [--runs N] [--only REGEXP] [--skip REGEXP] [--chart FILE] [--curves DIR]
//
// It installs the peers from conda-forge, which takes micromamba and gcc, unless --openmpi
// and --mpich say where they are. It also needs libfabric's headers. It runs the three in turn with their default settings.
// Beside them it runs the C twin on our C library, which is no peer, and says
// how much more a call takes that way.
// For each row it prints the lower quartile of each one's runs, the ratio of
// ours to the faster peer's, and the quartiles of that ratio run by run.
//
// The rows whose names begin with "wide" are the calls that real programs make.
// They are judged together, from Go and from C, by their geometric mean and their
// worst. It exits with 1 if anything misses its limit. Leave the machine idle meanwhile.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

func main() {
	if err := compare(); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

// options say what is measured, and how.
type options struct {
	runs       int
	only, skip *regexp.Regexp // may be nil
	round      time.Duration
	chart      string
}

func (o options) pick(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
		return o.only != nil && !o.only.MatchString(r.name) || o.skip != nil && o.skip.MatchString(r.name)
	})
}

// wideOptions are in milliseconds, which is all that the twin reads.
func (o options) wideOptions() string { return fmt.Sprintf("--round %gms", o.round.Seconds()*1e3) }

func regexpFlag(to **regexp.Regexp, name, usage string) {
	flag.Func(name, usage, func(text string) (err error) {
		*to, err = regexp.Compile(text)
		return err
	})
}

func compare() error {
	cache, _ := os.UserCacheDir()
	var o options
	flag.IntVar(&o.runs, "runs", 16, "how many times each row is run")
	regexpFlag(&o.only, "only", "measure only the rows whose names match this `regexp`")
	regexpFlag(&o.skip, "skip", "leave out the rows whose names match this `regexp`")
	flag.DurationVar(&o.round, "round", 10*time.Millisecond, "the length of a round in the wide rows")
	flag.StringVar(&o.chart, "chart", "", "draw the ratios of the wide rows into this SVG `file`")
	curves := flag.String("curves", "", "draw the latency and bandwidth curves into this `folder`, instead of the table")
	var at peerFolders
	flag.StringVar(&at.cache, "peers", filepath.Join(cache, "ompi-go", "peers"), "the `folder` in which to install the peers")
	flag.StringVar(&at.openMPI, "openmpi", "", "use the Open MPI that is installed under this `prefix`")
	flag.StringVar(&at.mpich, "mpich", "", "use the MPICH that is installed under this `prefix`")
	flag.Parse()
	if o.runs < 1 || o.round < time.Millisecond || flag.NArg() > 0 {
		return errors.New("it takes no arguments, at least one run, and rounds of at least 1ms; see -h")
	}
	if _, err := os.Stat(filepath.Dir(o.chart)); err != nil {
		return fmt.Errorf("--chart: %w", err)
	}
	bin, err := os.MkdirTemp("", "ompi-go-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	mpis, err := prepare(at, bin)
	if err != nil {
		return err
	}
	if *curves != "" {
		return drawCurves(mpis[:len(mpis)-1], o.runs, *curves)
	}
	return printTables(mpis, o)
}
