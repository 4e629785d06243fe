package guest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// directory stands in for the launcher. A router keeps each rank's addresses under
// the key btl-RANK, as names and addresses in turn, each after its length. Here
// there is one BTL, and the protocol carries only its address.
type directory struct {
	name      string
	own       []byte
	addresses [][]byte
}

func (d *directory) card(address []byte) []byte {
	card := append(binary.AppendUvarint(nil, uint64(len(d.name))), d.name...)
	return append(binary.AppendUvarint(card, uint64(len(address))), address...)
}

func (d *directory) Put(_ string, card []byte) error {
	rest := card[len(d.card(nil))-1:]
	_, n := binary.Uvarint(rest)
	d.own = rest[n:]
	return nil
}

func (d *directory) Get(key string) ([]byte, bool, error) {
	rank, err := strconv.Atoi(strings.TrimPrefix(key, "btl-"))
	switch {
	case err != nil:
		return nil, false, fmt.Errorf("a plugin's directory has no key %q", key)
	case rank >= len(d.addresses):
		return nil, false, errors.New("no address is known before the first AddProcs")
	case d.addresses[rank] == nil:
		return nil, false, nil
	}
	return d.card(d.addresses[rank]), true, nil
}
