// Compare measures ompi-go beside Open MPI and MPICH. From the module's root:
//
//	go run ./cmd/mpibench-go/compare [--runs N] [--only REGEXP] [--curves DIR]
//
// It installs the peers from conda-forge if they are missing, which takes
// micromamba and gcc, and runs the three in turn with their default settings.
// Beside them it runs the C twin on our C library, which is no peer, and says
// how much more a call takes that way.
// For each row it prints the lower quartile of each one's runs, the ratio of
// ours to the faster peer's, and the quartiles of that ratio run by run. It
// exits with 1 if a row misses its limit. Leave the machine idle meanwhile.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func main() {
	if err := compare(); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func compare() error {
	cache, _ := os.UserCacheDir()
	runs := flag.Int("runs", 16, "how many times each row is run")
	only := flag.String("only", "", "measure only the rows whose names match this `regexp`")
	curves := flag.String("curves", "", "draw the latency and bandwidth curves into this `folder`, instead of the table")
	peers := flag.String("peers", filepath.Join(cache, "ompi-go", "peers"), "the `folder` in which the peers are installed")
	flag.Parse()
	filter, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *runs < 1 || flag.NArg() > 0 {
		return errors.New("it takes no arguments, and at least one run; see -h")
	}
	bin, err := os.MkdirTemp("", "ompi-go-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	mpis, err := prepare(*peers, bin)
	if err != nil {
		return err
	}
	if *curves != "" {
		return drawCurves(mpis[:len(mpis)-1], *runs, *curves)
	}
	return printTables(mpis, filter, *runs)
}
