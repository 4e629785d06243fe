//go:build !linux

package job

// drainOutput has no way here to ask what a pipe still holds.
func drainOutput() {}
