package routing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// entry is a modex entry. It holds a process's addresses by BTL name. It is published under one key,
// as names and addresses in turn, each after its length.
type entry map[string][]byte

const entryKey = "btl"

// entries keeps the addresses of a job in its launcher's directory.
type entries struct {
	store modex.Store
	known map[int]entry
}

func (c entries) Publish(own map[string][]byte) error {
	if c.known[c.store.Self().Rank] = own; len(own) == 0 {
		return nil
	}
	return c.store.Put(entryKey, entry(own).encode())
}

func (c entries) Lookup(peer int) (map[string][]byte, error) {
	if found, ok := c.known[peer]; ok {
		return found, nil
	}
	value, _, err := c.store.Get(c.store.Self().Peer(peer), entryKey)
	if err != nil {
		return nil, fmt.Errorf("asking the launcher for the address of rank %d: %w", peer, err)
	}
	found, err := decodeEntry(value)
	if err != nil {
		return nil, fmt.Errorf("the address of rank %d: %w", peer, err)
	}
	c.known[peer] = found
	return found, nil
}

func (c entry) encode() (b []byte) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		b = append(binary.AppendUvarint(b, uint64(len(name))), name...)
		b = append(binary.AppendUvarint(b, uint64(len(c[name]))), c[name]...)
	}
	return b
}

func decodeEntry(b []byte) (entry, error) {
	c := entry{}
	for len(b) > 0 {
		var fields [2][]byte
		for i := range fields {
			length, n := binary.Uvarint(b)
			if n <= 0 || length > uint64(len(b)-n) {
				return nil, errors.New("it is cut short")
			}
			fields[i], b = b[n:n+int(length)], b[n+int(length):]
		}
		c[string(fields[0])] = fields[1]
	}
	return c, nil
}
