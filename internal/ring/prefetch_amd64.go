//go:build !purego

package ring

// prefetchForWrite starts to take a cell's first line from the consumer's cache.
//
//go:noescape
func prefetchForWrite(c *cell)

// prefetch starts to fetch a cell's first line.
//
//go:noescape
func prefetch(c *cell)
