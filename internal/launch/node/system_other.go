//go:build !linux

package node

import (
	"errors"
	"syscall"
)

func rankAttributes(group int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: group}
}

func allowedCPUs() ([]cpu, error) {
	return nil, errors.New("only Linux binds processes to CPUs; use --bind-to none")
}

func withAffinity(_ []int, start func() error) error { return start() }
