// Train teaches a small neural network to tell two interlaced spirals apart.
//
// Every rank holds the whole network and a share of the points. As soon as
// backpropagation has a layer's gradient, a nonblocking Allreduce starts to sum
// it over the ranks, while the rank goes on with the layer before.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/train
package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	points := flag.Int("points", 256, "points to learn from, over all ranks")
	steps := flag.Int("steps", 400, "steps of gradient descent")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *points < 1 || *steps < 1 {
			return fmt.Errorf("-points and -steps must be positive, not %d and %d", *points, *steps)
		}
		net := newNetwork(rand.New(rand.NewPCG(1, 1)), 2, 24, 24, 1) // the same on all ranks
		if err := train(world, net, spirals(world, *points, 2), *steps); err != nil {
			return err
		}
		return report(world, net, spirals(world, 1000, 3))
	})
}

// share is one rank's part of some points, each of the class -1 or 1.
type share struct {
	points  [][]float64
	classes []float64
	total   int // over all ranks
}

func spirals(world *mpi.Comm, total int, seed uint64) share {
	s := share{total: total}
	for i := world.Rank(); i < total; i += world.Size() {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		class, radius := float64(i%2*2-1), 0.2+1.8*random.Float64()
		sin, cos := math.Sincos(4*radius + 0.2*random.NormFloat64())
		s.points, s.classes = append(s.points, []float64{class * radius * cos, class * radius * sin}), append(s.classes, class)
	}
	return s
}

func train(world *mpi.Comm, net network, data share, steps int) error {
	const rate = 0.2
	for step := 1; step <= steps; step++ {
		values := net.forward(data.points)
		loss, slopes := logisticLoss(values[len(net)], data)

		sums := []mpi.Request{world.Iallreduce(mpi.InPlace, mpi.Ptr(&loss), mpi.Sum)}
		for depth, l := range slices.Backward(net) {
			slopes = l.backward(values[depth], slopes)
			sums = append(sums, world.Iallreduce(mpi.InPlace, mpi.Slice(l.gradient), mpi.Sum))
		}
		if err := mpi.WaitAll(sums...); err != nil {
			return err
		}

		for _, l := range net {
			l.descend(rate)
		}
		if world.Rank() == 0 && (step == 1 || step%max(steps/8, 1) == 0) {
			fmt.Printf("step %4d  loss %.4f\n", step, loss)
		}
	}
	return nil
}

// logisticLoss returns this rank's part of the mean loss, and its slope at each output.
func logisticLoss(outputs [][]float64, data share) (loss float64, slopes [][]float64) {
	for i, output := range outputs {
		margin := data.classes[i] * output[0]
		loss += math.Log1p(math.Exp(-margin)) / float64(data.total)
		slopes = append(slopes, []float64{-data.classes[i] / (1 + math.Exp(margin)) / float64(data.total)})
	}
	return loss, slopes
}

// report tries the network on new points. It also checks that the ranks' copies
// are still equal, as they must be: every rank of an Allreduce gets the same bits.
func report(world *mpi.Comm, net network, data share) error {
	right := 0
	for i, output := range net.forward(data.points)[len(net)] {
		if output[0]*data.classes[i] > 0 {
			right++
		}
	}
	right, err := mpi.AllreduceOne(world, right, mpi.Sum)
	if err != nil {
		return err
	}
	for _, l := range net {
		first := slices.Clone(l.weights)
		if err := world.Bcast(mpi.Slice(first), 0); err != nil {
			return err
		}
		if !slices.Equal(first, l.weights) {
			return fmt.Errorf("the weights of rank %d differ from those of rank 0", world.Rank())
		}
	}
	if world.Rank() == 0 {
		fmt.Printf("%d of %d new points are classed right\n", right, data.total)
	}
	return nil
}
