// Package sizeclass keeps used buffers for reuse, in classes whose sizes double.
package sizeclass

import "math/bits"

// Round returns the size of the class that serves n bytes: the least power of two that holds them.
func Round(n int) int { return 1 << classOf(n) }

func classOf(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// Pool holds buffers, or things that own one. It has no lock.
type Pool[T any] struct {
	// Limit bounds the bytes that are kept.
	Limit int

	classes [bits.UintSize][]T
	bytes   int
}

// Get takes the latest buffer of the class that serves n bytes, if there is one.
func (p *Pool[T]) Get(n int) (buffer T, ok bool) {
	class := classOf(n)
	kept := p.classes[class]
	last := len(kept) - 1
	if last < 0 {
		return buffer, false
	}
	buffer, kept[last] = kept[last], buffer
	p.classes[class], p.bytes = kept[:last], p.bytes-1<<class
	return buffer, true
}

// Put keeps a buffer that was made for the class of n bytes, unless that would pass the limit.
func (p *Pool[T]) Put(buffer T, n int) {
	if class := classOf(n); p.bytes <= p.Limit-1<<class {
		p.classes[class], p.bytes = append(p.classes[class], buffer), p.bytes+1<<class
	}
}
