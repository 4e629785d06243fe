//go:build !amd64 || purego

package ring

func prefetchForWrite(*cell) {}
func prefetch(*cell)         {}
