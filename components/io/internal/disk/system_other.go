//go:build !linux

package disk

import (
	"errors"
	"syscall"
)

type lockKind int

const (
	shared lockKind = iota
	exclusive
	unlocked
)

const errCannotSync = syscall.ENOTSUP

func (*File) lock(lockKind, int, int) error { return errors.ErrUnsupported }
func (*File) canLock() bool                 { return false }
func (*File) lockedByOthers(int) bool       { return true }
func (*File) isLocal() bool                 { return false }
func (*File) fallocate(int) error           { return errors.ErrUnsupported }
