//go:build !linux

package heapmap

import (
	"errors"
	"unsafe"
)

// Processes share no memory on these systems.

func remap(_, _ unsafe.Pointer, _ int) error { return errors.ErrUnsupported }
func restore(unsafe.Pointer, int) error      { return nil }
