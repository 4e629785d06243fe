package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// An algorithm replaces tuned's own choice only if it takes at most clearWin of
// its time, and does so again in every rematch, so that noise writes no rules.
const (
	clearWin  = 0.9
	rematches = 3
)

// tuner times every algorithm of tuned, and writes the winners as a rules file.
type tuner struct {
	path    string
	largest int // message
	round   time.Duration
}

type tunedOp struct {
	op      coll.Op
	perRank bool // a rule's size is that of all the ranks' blocks
	prepare func(run) (work, error)
}

var tunedOps = []tunedOp{
	{coll.Allgather, true, blocks(func(c *mpi.Comm, one, all mpi.Buffer) error { return c.Allgather(one, all) })},
	{coll.Allreduce, false, allreduce},
	{coll.Alltoall, true, alltoall},
	{coll.Barrier, false, barrier},
	{coll.Bcast, false, bcast},
	{coll.Gather, true, blocks(func(c *mpi.Comm, one, all mpi.Buffer) error { return c.Gather(one, all, 0) })},
	{coll.Reduce, false, reduce},
	{coll.ReduceScatterBlock, true, blocks(func(c *mpi.Comm, one, all mpi.Buffer) error { return c.ReduceScatterBlock(all, one, mpi.Sum) })},
	{coll.Scatter, true, blocks(func(c *mpi.Comm, one, all mpi.Buffer) error { return c.Scatter(all, one, 0) })},
}

// blocks prepares an operation between one rank's block and those of all.
func blocks(call func(c *mpi.Comm, one, all mpi.Buffer) error) func(run) (work, error) {
	return func(r run) (work, error) {
		one, all := mpi.Slice(filled[float64](r.bytes/8)), mpi.Slice(filled[float64](r.bytes/8*r.comm.Size()))
		return work{operations: 1, step: func(int) error { return call(r.comm, one, all) }}, nil
	}
}

func reduce(r run) (work, error) {
	out, in := mpi.Slice(filled[float64](r.bytes/8)), mpi.Slice(filled[float64](r.bytes/8))
	return work{operations: 1, step: func(i int) error { return r.comm.Reduce(out, in, mpi.Sum, i%r.comm.Size()) }}, nil
}

// rule says which algorithm to take from a size of message on.
type rule struct {
	from      int
	algorithm params.Choice
}

func (t tuner) run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return errors.New("--tune needs at least two ranks, placed as your jobs will be")
	}
	if world.Rank() == 0 { // better to find out now than after the measuring
		file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return err
		}
		file.Close()
	}
	var sizes []int
	for size := 2; size < world.Size(); size *= 2 {
		sizes = append(sizes, size)
	}
	sizes = append(sizes, world.Size())

	var text strings.Builder
	fmt.Fprintf(&text, "# Measured by mpibench-go --tune on %d ranks.\n# A rule: from bytes, algorithm, fanout, segment size.\n%d # operations\n",
		world.Size(), len(tunedOps))
	for i, o := range tunedOps {
		fmt.Fprintf(&text, "\n%d %d # %v, and how many communicator sizes\n", int(o.op), len(sizes), o.op)
		for k, size := range sizes {
			rules, err := t.tuneOn(world, size, o)
			if err != nil {
				return fmt.Errorf("%v on %d ranks: %w", o.op, size, err)
			}
			fmt.Fprintf(&text, "%d %d # ranks, and how many rules\n", size, len(rules))
			progress := fmt.Sprintf("[%2d/%d] %v on %d ranks:", i*len(sizes)+k+1, len(tunedOps)*len(sizes), o.op, size)
			for _, r := range rules {
				name := strings.Replace(r.algorithm.Name, "ignore", "the built-in choice", 1)
				fmt.Fprintf(&text, "  %d %d 0 0 # %s\n", r.from, r.algorithm.Value, name)
				progress += fmt.Sprintf(" %s from %d B,", name, r.from)
			}
			if world.Rank() == 0 {
				fmt.Println(strings.TrimSuffix(progress, ","))
			}
		}
	}
	if world.Rank() != 0 {
		return nil
	}
	if err := os.WriteFile(t.path, []byte(text.String()), 0o644); err != nil {
		return err
	}
	fmt.Printf("wrote %s; use it with --mca coll_tuned_dynamic_rules_filename %[1]s\n", t.path)
	return nil
}

// tuneOn returns the rules for so many ranks, which are spread evenly over the job.
func (t tuner) tuneOn(world *mpi.Comm, size int, o tunedOp) (rules []rule, _ error) {
	color := mpi.Undefined
	if stride := world.Size() / size; world.Rank()%stride == 0 && world.Rank()/stride < size {
		color = 0
	}
	c, err := world.Split(color, 0)
	if err != nil {
		return nil, err
	}
	defer c.Free() //nolint:errcheck // it has no attributes that could fail
	scale := 1
	if o.perRank {
		scale = size
	}
	const step = 8
	for bytes := 8; c != nil && (len(rules) == 0 || bytes*scale <= t.largest && o.op != coll.Barrier); bytes *= step {
		best, err := t.fastest(c, o, bytes)
		switch {
		case err != nil:
			return nil, err
		case len(rules) == 0:
			rules = append(rules, rule{0, best})
		case best != rules[len(rules)-1].algorithm:
			rules = append(rules, rule{bytes * scale * 3 / step, best}) // about halfway from the size before, by ratio
		}
	}
	return rules, world.Barrier()
}

// fastest gives the same answer on all ranks, since each time is the slowest rank's.
func (t tuner) fastest(c *mpi.Comm, o tunedOp, bytes int) (best params.Choice, _ error) {
	algorithms, err := algorithmsOf(o.op, c.Size())
	if err != nil {
		return best, err
	}
	timeOf := func(algorithm params.Choice) float64 {
		var micros float64
		if err == nil {
			micros, err = t.try(c, o, bytes, algorithm)
		}
		return micros
	}
	builtIn := algorithms[0]
	best, toBeat := builtIn, clearWin*timeOf(builtIn)
	for _, algorithm := range algorithms[1:] {
		if micros := timeOf(algorithm); micros < toBeat {
			best, toBeat = algorithm, micros
		}
	}
	for i := 0; i < rematches && best != builtIn; i++ {
		if timeOf(best) > clearWin*timeOf(builtIn) {
			best = builtIn
		}
	}
	return best, err
}

// try returns the microseconds of one call by an algorithm.
func (t tuner) try(c *mpi.Comm, o tunedOp, bytes int, algorithm params.Choice) (float64, error) {
	trial, err := onTrial(c, o.op, algorithm)
	if err != nil {
		return 0, err
	}
	micros, err := run{benchCase: benchCase{prepare: o.prepare}, bytes: bytes, round: t.round, comm: trial}.median()
	return micros, cmp.Or(err, trial.Free())
}
