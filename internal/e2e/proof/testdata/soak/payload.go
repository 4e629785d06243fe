package main

import (
	"encoding/binary"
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

// payload returns n bytes that depend on the key.
func payload(key uint64, n int) []byte {
	b := make([]byte, 0, n+8)
	for source := rand.NewPCG(key, uint64(n)); len(b) < n; {
		b = binary.LittleEndian.AppendUint64(b, source.Uint64())
	}
	return b[:n]
}

func verify(got []byte, key uint64, n int) error {
	if sum, want := crc32.ChecksumIEEE(got), crc32.ChecksumIEEE(payload(key, n)); len(got) != n || sum != want {
		return fmt.Errorf("got %d bytes with the checksum %08x, want %d with %08x", len(got), sum, n, want)
	}
	return nil
}
