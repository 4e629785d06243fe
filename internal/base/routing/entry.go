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

func (e entry) encode() (b []byte) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		b = append(binary.AppendUvarint(b, uint64(len(name))), name...)
		b = append(binary.AppendUvarint(b, uint64(len(e[name]))), e[name]...)
	}
	return b
}

func decodeEntry(b []byte) (entry, error) {
	e := entry{}
	for len(b) > 0 {
		var fields [2][]byte
		for i := range fields {
			length, n := binary.Uvarint(b)
			if n <= 0 || length > uint64(len(b)-n) {
				return nil, errors.New("it is cut short")
			}
			fields[i], b = b[n:n+int(length)], b[n+int(length):]
		}
		e[string(fields[0])] = fields[1]
	}
	return e, nil
}
