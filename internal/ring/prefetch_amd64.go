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
