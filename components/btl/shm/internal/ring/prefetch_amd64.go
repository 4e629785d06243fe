//go:build !purego

package ring

// prefetchForWrite starts to take a cell's first line from the consumer's cache.
//
//go:noescape
func prefetchForWrite(c *cell)

// prefetchBytesForWrite does so for all of b, which starts on a line.
//
//go:noescape
func prefetchBytesForWrite(b []byte)

// prefetchForRead starts to fetch a cell's first line.
//
//go:noescape
func prefetchForRead(c *cell)
