//go:build !amd64 || purego

package datatype

import "unsafe"

// vector leaves all the work to the plain loops.
func (direction) vector(_ unsafe.Pointer, _ int, _ unsafe.Pointer, _, _ int) int { return 0 }
