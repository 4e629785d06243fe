package main

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
)

// length is mostly short, and now and then past every transport's eager limit.
func (l *lane) length() int {
	switch n := l.IntN(200); {
	case n == 0:
		return l.IntN(300 << 10)
	case n < 20:
		return l.IntN(20 << 10)
	default:
		return l.IntN(1 << l.IntN(10))
	}
}

// noise is the same on every rank. It lies outside the heap, whose size is being watched.
var noise [4 << 20]byte

func makeNoise() {
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise[:]) // never fails
}

// payload returns n bytes that depend on the key, and that must not be changed.
func payload(key uint64, n int) []byte {
	const scatter = 0x9e3779b97f4a7c15 // so that near keys are far apart
	return noise[key*scatter%uint64(len(noise)-n):][:n:n]
}

func verify(got []byte, key uint64, n int) error {
	if want := payload(key, n); !bytes.Equal(got, want) {
		return fmt.Errorf("got %d bytes with the checksum %08x, want %d with %08x", len(got), crc32.ChecksumIEEE(got), n, crc32.ChecksumIEEE(want))
	}
	return nil
}
