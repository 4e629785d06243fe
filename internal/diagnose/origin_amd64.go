//go:build !purego

package diagnose

// Note makes o the caller's stack. It follows the frame pointers, since
// runtime.Callers would take as long as a short nonblocking collective.
func (o *Origin) Note() { returnAddresses(o) }

//go:noescape
func returnAddresses(o *Origin)
