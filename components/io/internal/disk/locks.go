package disk

import (
	"cmp"
	"math"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/framework/io"
)

// Writing a sieved span back would undo another's write into a gap. So while writes may be
// sieved, each locks its span, and where locks are missing none is sieved.
//
// That triples the system calls of a short write. So as long as nobody sieves, a writer takes
// a lease instead, and makes any number of writes under it.
//
// Ordering rule: a writer locks leaseByte and then looks at sieveByte; one that is about to
// sieve locks sieveByte and then waits for leaseByte. So at least one of them sees the other.
// Both bytes lie beyond any data, and the locks keep other openings of the file apart too.
const (
	leaseByte = math.MaxInt - 2
	sieveByte = math.MaxInt - 3

	leaseTerm  = 2 * time.Millisecond // the longest wait before a first sieve
	shortWrite = 64 << 10
)

// locks is what one descriptor holds. Its own locks do not exclude each other, so the mutex goes with each.
type locks struct {
	sync.Mutex
	leased, sieving bool
	refused         time.Time // when a lease last was
}

func (f *File) locksParts() bool { return !f.atomic && f.sieveWrites != io.Disable }

// holding calls do, and if need be locks the span of a meanwhile.
func (f *File) holding(need bool, kind lockKind, a io.Access, do func() error) error {
	if !need || a.Len() == 0 {
		return do()
	}
	f.locks.Lock()
	defer f.locks.Unlock()
	lo, hi := a.Span()
	if kind == exclusive && !f.atomic && hi-lo <= shortWrite && f.lease() {
		return do()
	}
	if err := f.lock(kind, lo, hi); err != nil {
		return err
	}
	return cmp.Or(do(), f.lock(unlocked, lo, hi))
}

// lease reports whether this descriptor may write without a lock. It needs the mutex.
func (f *File) lease() bool {
	l := &f.locks
	if l.leased || l.sieving || !f.leases || time.Since(l.refused) < leaseTerm {
		return l.leased
	}
	if l.leased = f.lock(shared, leaseByte, leaseByte+1) == nil; l.leased && !f.lockedByOthers(sieveByte) {
		time.AfterFunc(leaseTerm, func() {
			l.Lock()
			defer l.Unlock()
			f.endLease()
		})
		return true
	}
	l.refused = time.Now()
	f.endLease()
	return false
}

// endLease needs the mutex.
func (f *File) endLease() {
	if f.locks.leased {
		f.locks.leased = false
		_ = f.lock(unlocked, leaseByte, leaseByte+1) // which fails only without a descriptor, and then there is no lock
	}
}

// beginSieving returns once all writers lock their spans, which they do until this one has closed the file.
func (f *File) beginSieving() error {
	f.locks.Lock()
	defer f.locks.Unlock()
	if f.locks.sieving {
		return nil
	}
	f.endLease()
	err := cmp.Or(f.lock(shared, sieveByte, sieveByte+1), f.lock(exclusive, leaseByte, leaseByte+1), f.lock(unlocked, leaseByte, leaseByte+1))
	f.locks.sieving = err == nil
	return err
}
