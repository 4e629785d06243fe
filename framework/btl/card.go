package btl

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

func (r *Router) publish(own card) error {
	r.cards[r.rank] = own
	if len(own) == 0 {
		return nil
	}
	return r.directory.Put(cardKey(r.rank), own.encode())
}

func (r *Router) card(peer int) (card, error) {
	if peer < 0 || peer >= len(r.links) {
		return nil, fmt.Errorf("the job has no rank %d", peer)
	}
	if c, ok := r.cards[peer]; ok {
		return c, nil
	}
	value, _, err := r.directory.Get(cardKey(peer))
	if err != nil {
		return nil, fmt.Errorf("asking the launcher for the address of rank %d: %w", peer, err)
	}
	c, err := decodeCard(value)
	if err != nil {
		return nil, fmt.Errorf("the address of rank %d: %w", peer, err)
	}
	r.cards[peer] = c
	return c, nil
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
