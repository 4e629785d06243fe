// Package modex is the exchange of what processes must know to reach each
// other, through their launcher. As in PMIx, a value is asked for by process and key.
package modex

// Proc names a process as its launcher does.
type Proc struct {
	Job  string // PMIx's namespace, or the name of PMI-1's store
	Rank int
}

// AnyRank asks for a value that was given to [Store.Share].
const AnyRank = -1

// Peer returns the process of p's job that has the given rank.
func (p Proc) Peer(rank int) Proc { return Proc{p.Job, rank} }

// Store is a launcher's store, as one process sees it. Other processes see a
// value after the next fence. The methods are safe from any goroutine, and may take long.
// A store may keep the bytes that it is given and hand out its own, so a caller must change neither.
type Store interface {
	Self() Proc

	// Get does not wait for a value that is missing.
	Get(proc Proc, key string) (value []byte, found bool, err error)

	// Put publishes a value of this process's. It can put a key only once.
	Put(key string, value []byte) error

	// Share publishes a value of the job's. If several ranks share the same key,
	// one of the values stays, and the others may be refused. Then they must be under 512 bytes.
	Share(key string, value []byte) error
}
