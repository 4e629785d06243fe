package routing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// card holds a process's addresses by BTL name. It is published under one key,
// as names and addresses in turn, each after its length.
type card map[string][]byte

func cardKey(rank int) string { return "btl-" + strconv.Itoa(rank) }

// Directory is the launcher's store of keys.
type Directory interface {
	Put(key string, value []byte) error
	Get(key string) (value []byte, found bool, err error)
}

// cards keeps the addresses of a job in its launcher's directory.
type cards struct {
	directory Directory
	rank      int
	known     map[int]card
}

func (c cards) Publish(own map[string][]byte) error {
	if c.known[c.rank] = own; len(own) == 0 {
		return nil
	}
	return c.directory.Put(cardKey(c.rank), card(own).encode())
}

func (c cards) Lookup(peer int) (map[string][]byte, error) {
	if found, ok := c.known[peer]; ok {
		return found, nil
	}
	value, _, err := c.directory.Get(cardKey(peer))
	if err != nil {
		return nil, fmt.Errorf("asking the launcher for the address of rank %d: %w", peer, err)
	}
	found, err := decodeCard(value)
	if err != nil {
		return nil, fmt.Errorf("the address of rank %d: %w", peer, err)
	}
	c.known[peer] = found
	return found, nil
}

func (c card) encode() (b []byte) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		b = append(binary.AppendUvarint(b, uint64(len(name))), name...)
		b = append(binary.AppendUvarint(b, uint64(len(c[name]))), c[name]...)
	}
	return b
}

func decodeCard(b []byte) (card, error) {
	c := card{}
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
