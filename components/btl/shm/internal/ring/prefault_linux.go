package ring

import "golang.org/x/sys/unix"

// prefault maps all the pages of mem in one call, at a fraction of the cost of a fault for each.
// The consumer's first fault then maps them all too. Where this fails, the faults do the work.
func prefault(mem []byte) { _ = unix.Madvise(mem, unix.MADV_POPULATE_WRITE) }
