//go:build !amd64 || purego

package ring

func prefetchForWrite(*cell) {}

func prefetchBytesForWrite([]byte) {}

func prefetchForRead(*cell) {}
