//go:build !purego

package ring

// prefetchForWrite starts to take the cells' first lines from the consumer's cache.
//
//go:noescape
func prefetchForWrite(a, b, c *cell)
