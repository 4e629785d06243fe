//go:build !linux

package cma

import "errors"

func (Process) copy(direction, []byte, int) error { return errors.ErrUnsupported }

func checkSandbox() error { return nil }
