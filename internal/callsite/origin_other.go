//go:build !amd64 || purego

package callsite

import "runtime"

func (s *stack) take() { clear(s[runtime.Callers(3, s[:]):]) }
