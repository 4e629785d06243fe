//go:build !linux

package shm

import "errors"

func crossCopy(direction, int, int, []byte) error { return errors.ErrUnsupported }
