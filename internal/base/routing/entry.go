package routing

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// entry is a modex entry: a process's addresses by BTL name. It is published under one key,
// as names and addresses in turn, each after its length.
type entry map[string][]byte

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
