package socket

import (
	"os"
	"runtime/debug"
)

// A C program may guard its pages, and open each in a handler of SIGSEGV. The kernel
// calls no such handler, but fails with EFAULT. So we touch the pages, and try again.

// touch reads a byte in each page of p, and writes it back if asked to. It reports whether all could be.
func touch(p []byte, write bool) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil }()
	for i := 0; i < len(p); i += os.Getpagesize() {
		touchByte(&p[i], write)
	}
	if len(p) > 0 {
		touchByte(&p[len(p)-1], write)
	}
	return true
}

//go:noinline
func touchByte(b *byte, write bool) byte {
	value := *b
	if write {
		store(b, value)
	}
	return value
}

//go:noinline
func store(b *byte, value byte) { *b = value }
