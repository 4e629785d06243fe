package cmpi

import "sync/atomic"

// Facts is the C memory from which libmpi.so answers local questions by itself, also
// where Go cannot run: in a signal handler, and in a child made by fork.
//
// Ordering rule: Go stores initialized, or an entry's handle, after what that vouches
// for. C loads it first.
type Facts struct {
	initialized, finalized atomic.Int32
	threadLevel            int32
	errorsReturn           atomic.Int32 // those of MPI_COMM_WORLD
	launcher               atomic.Int32 // the descriptor of the PMI connection, or 0
	comms                  [1 << 16]commFacts
}

type commFacts struct {
	handle     atomic.Uint32
	rank, size int32
}

// of returns the entry that only h can have, or nil. The world's and self's come first.
func (f *Facts) of(h handle) *commFacts {
	i := int(h - MPI_COMM_WORLD)
	if h >= handle(commKind) {
		i = int(h-handle(commKind)) + 2
	}
	if i >= len(f.comms) {
		return nil
	}
	return &f.comms[i]
}

func (f *Facts) add(comm *commObject) {
	if entry := f.of(comm.handle); entry != nil {
		entry.rank, entry.size = int32(comm.Rank()), int32(comm.Size())
		entry.handle.Store(uint32(comm.handle))
	}
}

func (f *Facts) remove(comm *commObject) {
	if entry := f.of(comm.handle); entry != nil {
		entry.handle.Store(0)
	}
}
