//go:build !linux

package ring

func prefault([]byte) {}
