package routing

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

const (
	entryKey  = "btl"
	unevenKey = "btl-uneven" // shared by a rank that has addresses for other BTLs than rank 0
)

// Directory finds the modex entries of the process table. Those of the first job come from
// the launcher, each on first use. It implements btl.Addresses, and needs no lock.
type Directory struct {
	store modex.Store
	size  int

	mu     sync.Mutex // never held during a question to the launcher
	common []string   // BTLs for which every rank of the first job is known to have an address
	known  map[int]entry
}

func newDirectory(store modex.Store, size int) *Directory {
	return &Directory{store: store, size: size, known: map[int]entry{}}
}

func (d *Directory) find(peer int) entry {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.known[peer]
}

// Learn notes a peer's addresses. For one of another job there is no other way.
func (d *Directory) Learn(peer int, addresses map[string][]byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.known[peer] = addresses
}

// Forget is for a peer that has been lost.
func (d *Directory) Forget(peer int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if peer >= d.size {
		delete(d.known, peer)
	}
}

// Publish implements btl.Addresses.
func (d *Directory) Publish(own map[string][]byte) error {
	if d.Learn(d.store.Self().Rank, own); len(own) == 0 {
		return nil
	}
	return d.store.Put(entryKey, entry(own).encode())
}

// Lookup implements btl.Addresses.
func (d *Directory) Lookup(peer int) (map[string][]byte, error) {
	found := d.find(peer)
	switch {
	case found != nil:
		return found, nil
	case peer < 0 || peer >= d.size:
		return nil, fmt.Errorf("the job has no rank %d, and has met no such process of another", peer)
	}
	value, _, err := d.store.Get(d.store.Self().Peer(peer), entryKey)
	if err != nil {
		return nil, fmt.Errorf("asking the launcher for the address of rank %d: %w", peer, err)
	}
	if found, err = decodeEntry(value); err != nil {
		return nil, fmt.Errorf("the address of rank %d: %w", peer, err)
	}
	d.Learn(peer, found)
	return found, nil
}

// Assured implements btl.Addresses.
func (d *Directory) Assured(peer int, btl string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return peer < d.size && slices.Contains(d.common, btl)
}

func (d *Directory) ownBTLs() []string { return slices.Sorted(maps.Keys(d.find(d.store.Self().Rank))) }

// CompareBTLs tells the job if this rank has addresses for other BTLs than rank 0.
// Every rank calls it or none, a fence after Publish.
func (d *Directory) CompareBTLs() error {
	first, err := d.Lookup(0)
	if err == nil && !slices.Equal(d.ownBTLs(), slices.Sorted(maps.Keys(first))) {
		_ = d.store.Share(unevenKey, nil) // a launcher that refuses it has another rank's
	}
	return err
}

// LearnCommon comes a fence after CompareBTLs.
func (d *Directory) LearnCommon() error {
	_, uneven, err := d.store.Get(d.store.Self().Peer(modex.AnyRank), unevenKey)
	if err != nil || uneven {
		return err
	}
	common := d.ownBTLs()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.common = common
	return nil
}
