//go:build !linux

package core

// drainOutput has no way here to ask what a pipe still holds.
func drainOutput() {}
