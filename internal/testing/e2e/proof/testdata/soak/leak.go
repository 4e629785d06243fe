package main

import (
	"bytes"
	"syscall"
)

var leaked []byte

// leak takes more of everything than the soak's test allows for.
func leak() error {
	leaked = bytes.Repeat([]byte{1}, 48<<20)
	for range 32 {
		go func() { select {} }()
		if _, err := syscall.Dup(syscall.Stderr); err != nil {
			return err
		}
	}
	_, err := syscall.Mmap(-1, 0, 128<<20, syscall.PROT_READ, syscall.MAP_SHARED|syscall.MAP_ANON)
	return err
}
