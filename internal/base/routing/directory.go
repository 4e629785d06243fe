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

// Directory finds the modex entries of the process table, each on first use. It
// implements btl.Addresses, and needs no lock.
type Directory struct {
	store modex.Store

	mu    sync.Mutex // never held during a question to the launcher
	jobs  []Job      // in the order of the process table
	known map[int]entry
}

// Job says where the entries of a job's ranks are.
type Job struct {
	Name        string // the launcher's
	First, Size int    // in the process table
	Source      modex.Source
	Common      []string // BTLs for which every rank is known to have an address
}

func newDirectory(store modex.Store, size int) *Directory {
	return &Directory{store: store, jobs: []Job{{Name: store.Self().Job, Size: size, Source: store}}, known: map[int]entry{}}
}

// Add follows the growth of the process table.
func (d *Directory) Add(job Job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.jobs = append(d.jobs, job)
}

// find returns a peer's job, which is empty if there is no such peer, and its entry if that is known.
func (d *Directory) find(peer int) (job Job, found entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.jobs, func(j Job) bool { return j.First <= peer && peer < j.First+j.Size }); i >= 0 {
		job = d.jobs[i]
	}
	return job, d.known[peer]
}

func (d *Directory) remember(peer int, e entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.known[peer] = e
}

// Publish implements btl.Addresses.
func (d *Directory) Publish(own map[string][]byte) error {
	if d.remember(d.store.Self().Rank, own); len(own) == 0 {
		return nil
	}
	return d.store.Put(entryKey, entry(own).encode())
}

// Lookup implements btl.Addresses.
func (d *Directory) Lookup(peer int) (map[string][]byte, error) {
	job, found := d.find(peer)
	switch {
	case found != nil:
		return found, nil
	case job.Size == 0:
		return nil, fmt.Errorf("the job has no rank %d", peer)
	}
	value, _, err := job.Source.Get(modex.Proc{Job: job.Name, Rank: peer - job.First}, entryKey)
	if err != nil {
		return nil, fmt.Errorf("asking the launcher for the address of rank %d: %w", peer, err)
	}
	if found, err = decodeEntry(value); err != nil {
		return nil, fmt.Errorf("the address of rank %d: %w", peer, err)
	}
	d.remember(peer, found)
	return found, nil
}

// Assured implements btl.Addresses.
func (d *Directory) Assured(peer int, btl string) bool {
	job, _ := d.find(peer)
	return slices.Contains(job.Common, btl)
}

// Common returns the BTLs for which every rank of the first job is known to have an address.
func (d *Directory) Common() []string {
	job, _ := d.find(0)
	return job.Common
}

func (d *Directory) ownBTLs() []string {
	_, own := d.find(d.store.Self().Rank)
	return slices.Sorted(maps.Keys(own))
}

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
	d.jobs[0].Common = common
	return nil
}
