//go:build !amd64 || purego || race

package ntcopy

// The race detector cannot see into assembly, so its builds do not stream either.
const canStream = false

func streamBytes(dst, src []byte) { copy(dst, src) }

func fence() {}
