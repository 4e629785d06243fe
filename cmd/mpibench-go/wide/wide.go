// Package wide holds the cases of mpibench-go --wide: the calls that real programs make, beyond
// ping-pong. All ranks take part, in a ring. Each case but "goroutines" has a twin in twin/wide.c.
package wide

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
)

// A Case is one pattern of calls.
type Case struct {
	Name, Help string
	prepare    func(*fixture) (step, error)
}

// A step is what is timed.
type step = func() error

// Cases returns them all.
func Cases() []Case {
	return slices.Concat(messageCases, typeCases, collectiveCases, windowCases, fileCases)
}

// room is the length of each of the two arrays that all cases work in.
const room = 16 << 20 / 8

// A Bench runs cases on one communicator, one after another.
type Bench struct {
	world *mpi.Comm
	a, b  []float64
}

// NewBench returns a Bench for a communicator of at least two ranks.
func NewBench(world *mpi.Comm) *Bench {
	return &Bench{world, make([]float64, room), make([]float64, room)}
}

// A fixture is what a case has to work with.
type fixture struct {
	Bench
	rank, size, next, prev int
	bytes, n               int        // of one message; n counts float64
	out, in                mpi.Buffer // one message, at the start of a and of b
	allOut, allIn          mpi.Buffer // one for each rank
	counts, displs         []int      // every second rank has a quarter less
	turn                   int
	undo                   []func() error
}

// Prepare sets a case up for messages of so many bytes. All ranks must call finish afterwards.
func (b *Bench) Prepare(c Case, bytes int) (step, finish func() error, err error) {
	rank, size, n := b.world.Rank(), b.world.Size(), bytes/8
	if most := 8 * room / (size + 4); bytes < 8 || bytes > most {
		return nil, nil, fmt.Errorf("on %d ranks it takes 8 to %d bytes", size, most)
	}
	for i := range b.a {
		b.a[i], b.b[i] = 1, 2
	}
	f := &fixture{
		Bench: *b, rank: rank, size: size, next: (rank + 1) % size, prev: (rank + size - 1) % size, bytes: bytes, n: n,
		out: mpi.Slice(b.a[:n]), in: mpi.Slice(b.b[:n]), allOut: mpi.Slice(b.a[:n*size]), allIn: mpi.Slice(b.b[:n*size]),
	}
	for r := range size {
		f.counts, f.displs = append(f.counts, n-r%2*(n/4)), append(f.displs, r*n)
	}
	step, err = c.prepare(f)
	return step, f.finish, err
}

// atEnd has finish call undo, before what was registered earlier.
func (f *fixture) atEnd(undo func() error) { f.undo = append(f.undo, undo) }

func (f *fixture) finish() error {
	for _, undo := range slices.Backward(f.undo) {
		if err := undo(); err != nil {
			return err
		}
	}
	return nil
}

// root returns another rank at each call.
func (f *fixture) root() int {
	f.turn++
	return f.turn % f.size
}

// plain makes a case of a step that needs nothing set up.
func plain(do func(*fixture) error) func(*fixture) (step, error) {
	return func(f *fixture) (step, error) { return func() error { return do(f) }, nil }
}

func errorOf[T any](_ T, err error) error { return err }
