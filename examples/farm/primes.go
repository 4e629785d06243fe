package main

// Within these limits no product below overflows.
const (
	maxBelow = 1 << 40
	maxTasks = 1 << 20
)

// task is to find the primes from low up to, but without, high.
type task struct{ id, low, high int }

type result struct {
	worker        int
	byReplacement bool
	primes        primes
}

// cut shares the numbers from 0 up to below among n tasks.
func cut(below, n int) []task {
	tasks := make([]task, n)
	for i := range tasks {
		tasks[i] = task{i, below * i / n, below * (i + 1) / n}
	}
	return tasks
}

// primes sums up the primes of a range.
type primes struct {
	count, first, last int
	gap, gapAfter      int // the first of the widest gaps
}

// extend adds the primes of the next range.
func (p *primes) extend(next primes) {
	switch {
	case next.count == 0:
		return
	case p.count == 0:
		p.first = next.first
	case next.first-p.last > p.gap:
		p.gap, p.gapAfter = next.first-p.last, p.last
	}
	if next.gap > p.gap {
		p.gap, p.gapAfter = next.gap, next.gapAfter
	}
	p.count, p.last = p.count+next.count, next.last
}

// do sieves the range, in pieces that fit a cache.
func (t task) do() result {
	const piece = 1 << 18
	var r result
	factors := primesToRoot(t.high)
	for low := max(t.low, 2); low < t.high; low += piece {
		for i, composite := range sieve(low, min(low+piece, t.high), factors) {
			if !composite {
				r.primes.extend(primes{count: 1, first: low + i, last: low + i})
			}
		}
	}
	return r
}

// sieve marks each number from low up to high that is a multiple of a factor below it.
func sieve(low, high int, factors []int) []bool {
	composite := make([]bool, high-low)
	for _, f := range factors {
		for n := f * max(f, (low+f-1)/f); n < high; n += f {
			composite[n-low] = true
		}
	}
	return composite
}

// primesToRoot returns the primes whose squares are below n.
func primesToRoot(n int) (found []int) {
	for candidate := 2; candidate*candidate < n; candidate++ {
		i := 0
		for i < len(found) && found[i]*found[i] < candidate && candidate%found[i] != 0 {
			i++
		}
		if i == len(found) || candidate%found[i] != 0 {
			found = append(found, candidate)
		}
	}
	return found
}
