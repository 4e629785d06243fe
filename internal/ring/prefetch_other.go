//go:build !amd64 || purego

package ring

func prefetchForWrite(_, _, _ *cell) {}

func prefetchBytesForWrite([]byte) {}

func prefetchForRead(*cell) {}
