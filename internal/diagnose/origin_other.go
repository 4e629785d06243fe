//go:build !amd64 || purego

package diagnose

import "runtime"

// Note makes o the caller's stack.
func (o *Origin) Note() { clear(o[runtime.Callers(2, o[:]):]) }
