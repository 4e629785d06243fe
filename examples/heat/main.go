// Heat lets heat spread through a square plate whose edges are kept cold.
//
// The ranks form a Cartesian grid, and each owns one tile of the plate. Before
// every step they swap the borders of their tiles. At the end rank 0 collects the
// plate, compares it with a run of its own, and draws it.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/heat
//
// With -checkpoint FILE it saves the plate after each tenth of the steps. If
// that file exists, it goes on from there, on any number of ranks.
package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

type settings struct {
	size, steps int
	check       bool
	picture     string
	checkpoint  string
}

func main() {
	var s settings
	flag.IntVar(&s.size, "size", 384, "cells along each edge of the plate")
	flag.IntVar(&s.steps, "steps", 1000, "time steps")
	flag.BoolVar(&s.check, "check", true, "compare the result with a serial run")
	flag.StringVar(&s.picture, "png", "heat.png", "where to draw the result; empty for nowhere")
	flag.StringVar(&s.checkpoint, "checkpoint", "", "the `file` to save the plate in, and to go on from if it exists")
	flag.Parse()
	mpi.Main(s.run)
}

func (s settings) run(world *mpi.Comm) error {
	// Rank 0's -size and -steps count, whatever the others were given.
	shared := []int{s.size, s.steps}
	if err := world.Bcast(mpi.Slice(shared), 0); err != nil {
		return err
	}
	s.size, s.steps = shared[0], shared[1]

	dims := make([]int, 2)
	if err := mpi.DimsCreate(world.Size(), dims); err != nil {
		return err
	}
	if s.size < dims[0] || s.steps < 0 {
		return fmt.Errorf("on %d ranks, -size must be at least %d, and -steps at least 0", world.Size(), dims[0])
	}
	grid, err := world.CartCreate(dims, nil, true)
	if err != nil {
		return err
	}
	defer grid.Free() //nolint:errcheck // only attributes can make it fail

	say(grid, "heat: %d×%d cells, %d steps, on %d×%d ranks\n", s.size, s.size, s.steps, dims[0], dims[1])
	p, err := newPlate(grid, s.size)
	if err != nil {
		return err
	}
	taken := 0
	if s.checkpoint != "" {
		if taken, err = p.restore(s.checkpoint); err != nil {
			return err
		} else if taken > s.steps {
			return fmt.Errorf("%s is at step %d, which is past -steps %d", s.checkpoint, taken, s.steps)
		} else if taken > 0 {
			say(grid, "going on from step %d\n", taken)
		}
	}
	if err := s.solve(p, taken); err != nil {
		return err
	}
	checksum, err := mpi.AllreduceOne(grid, p.tile.checksum(), mpi.Sum)
	if err != nil {
		return err
	}
	say(grid, "checksum %016x\n", checksum)

	whole, err := p.collect()
	if err != nil || grid.Rank() != 0 {
		return err
	}
	return s.present(whole)
}

// solve takes the steps that are left, and reports after each tenth of all.
func (s settings) solve(p *plate, taken int) error {
	const reports = 10
	if err := p.grid.Barrier(); err != nil {
		return err
	}
	start := time.Now()
	for step := taken + 1; step <= s.steps; step++ {
		if err := p.swapBorders(); err != nil {
			return err
		}
		p.tile.step()
		if done := step * reports / s.steps; done > (step-1)*reports/s.steps {
			hottest, err := mpi.AllreduceOne(p.grid, slices.Max(p.tile.inner()), mpi.Max)
			if err == nil && s.checkpoint != "" {
				err = p.save(s.checkpoint, step)
			}
			if err != nil {
				return err
			}
			say(p.grid, "[%-*s] step %5d  hottest %6.2f°\n", reports, strings.Repeat("#", done), step, hottest)
		}
	}
	elapsed := time.Since(start).Seconds()
	say(p.grid, "solved in %.3f s: %.0f million cells a second\n", elapsed, float64(s.size*s.size)*float64(s.steps-taken)/elapsed/1e6)
	return nil
}

// present checks and draws the whole plate.
func (s settings) present(whole *tile) error {
	if s.check {
		serial := newTile(s.size, span{0, s.size}, span{0, s.size})
		for range s.steps {
			serial.step()
		}
		if !slices.Equal(whole.inner(), serial.inner()) {
			return errors.New("the result differs from that of a serial run")
		}
		fmt.Println("every cell equals that of a serial run")
	}
	if s.picture != "" {
		if err := draw(s.picture, whole.inner(), s.size); err != nil {
			return err
		}
		fmt.Println("wrote", s.picture)
	}
	return nil
}

// say prints on rank 0 only.
func say(c *mpi.Comm, format string, args ...any) {
	if c.Rank() == 0 {
		fmt.Printf(format, args...)
	}
}
