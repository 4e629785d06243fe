//go:build !linux

package job

// drainStderr has no way here to ask what a pipe still holds.
func drainStderr() {}
