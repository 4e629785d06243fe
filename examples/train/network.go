package main

import (
	"math"
	"math/rand/v2"
)

// layer is fully connected. Each unit has a row of weights that ends with its bias.
type layer struct {
	inputs, units     int
	weights, gradient []float64
	velocity          []float64
}

// network ends in one unit, whose sign is the class. The others apply tanh.
type network []*layer

func newNetwork(random *rand.Rand, widths ...int) network {
	var net network
	for i, units := range widths[1:] {
		n := units * (widths[i] + 1)
		l := &layer{inputs: widths[i], units: units, weights: make([]float64, n), gradient: make([]float64, n), velocity: make([]float64, n)}
		for w := range l.weights {
			l.weights[w] = random.NormFloat64() / math.Sqrt(float64(l.inputs))
		}
		net = append(net, l)
	}
	return net
}

func (l *layer) row(of []float64, unit int) []float64 { return of[unit*(l.inputs+1):][:l.inputs+1] }

// forward returns the batch, and then the output of each layer for it.
func (net network) forward(batch [][]float64) [][][]float64 {
	values := [][][]float64{batch}
	for depth, l := range net {
		outputs := make([][]float64, len(batch))
		for sample, input := range values[depth] {
			outputs[sample] = l.apply(input, depth < len(net)-1)
		}
		values = append(values, outputs)
	}
	return values
}

func (l *layer) apply(input []float64, hidden bool) []float64 {
	output := make([]float64, l.units)
	for unit := range output {
		weights := l.row(l.weights, unit)
		sum := weights[l.inputs]
		for i, x := range input {
			sum += weights[i] * x
		}
		if output[unit] = sum; hidden {
			output[unit] = math.Tanh(sum)
		}
	}
	return output
}

// backward sets l's gradient, given the slope of the loss at each of its units.
// It returns the slopes for the layer before.
func (l *layer) backward(inputs, slopes [][]float64) [][]float64 {
	clear(l.gradient)
	earlier := make([][]float64, len(inputs))
	for sample, input := range inputs {
		earlier[sample] = make([]float64, l.inputs)
		for unit, slope := range slopes[sample] {
			weights, gradient := l.row(l.weights, unit), l.row(l.gradient, unit)
			for i, x := range input {
				gradient[i] += slope * x
				earlier[sample][i] += slope * weights[i] * (1 - x*x)
			}
			gradient[l.inputs] += slope
		}
	}
	return earlier
}

// descend takes a step against the gradient, with momentum.
func (l *layer) descend(rate float64) {
	const momentum = 0.9
	for i, g := range l.gradient {
		l.velocity[i] = momentum*l.velocity[i] - rate*g
		l.weights[i] += l.velocity[i]
	}
}
