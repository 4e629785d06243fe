//go:build !purego

package ring

// prefetchForWrite starts to take the cells' first lines from the consumer's cache.
//
//go:noescape
func prefetchForWrite(a, b, c *cell)

// prefetchBytesForWrite does so for all of b, which starts on a line.
//
//go:noescape
func prefetchBytesForWrite(b []byte)

// prefetchForRead starts to fetch a cell's first line.
//
//go:noescape
func prefetchForRead(c *cell)
