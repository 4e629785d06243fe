//go:build libfabric && cgo

package ofi

import (
	"encoding/binary"
	"fmt"
)

// address is what a rank publishes.
type address struct {
	fixed
	provider string
	name     []byte // of its endpoint
	contact  []byte // for a lifeline
}

type fixed struct {
	Cookie       uint32 // in every message to it, so that none of another job's is taken
	Format       uint32 // of the name
	Eager, Frame uint32
	Remote       bool // it offers remote memory
}

func (a *address) encode() []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, a.fixed) // its size is fixed
	for _, field := range [][]byte{[]byte(a.provider), a.name} {
		b = append(binary.AppendUvarint(b, uint64(len(field))), field...)
	}
	return append(b, a.contact...)
}

func decodeAddress(rank int, b []byte) (a address, _ error) {
	unreadable := fmt.Errorf("the address of rank %d cannot be read", rank)
	n, err := binary.Decode(b, binary.LittleEndian, &a.fixed)
	if err != nil {
		return a, unreadable
	}
	var fields [2][]byte
	for i := range fields {
		length, size := binary.Uvarint(b[n:])
		if n += size; size <= 0 || length > uint64(len(b)-n) {
			return a, unreadable
		}
		fields[i], n = b[n:][:length], n+int(length)
	}
	a.provider, a.name, a.contact = string(fields[0]), fields[1], b[n:]
	return a, nil
}
