package cmpi

// This package speaks MPICH's binary interface. The libraries of the others translate to it
// in C, and this file has what little they leave to Go.

// Interface describes such another one. C has filled it in before Go starts.
type Interface struct {
	byTheirs *[handleSlots]handlePair // the predefined handles, hashed with linear probing
	shift    Word                     // of their value, for the hash
	classes  [classMask + 1]uint8     // their error classes, by ours
}

const handleSlots = 1024

type handlePair struct {
	theirs Word
	ours   handle
}

// C gives us one of these in place of a handle that we have no name for.
const (
	lacking handle = 0x7f000000 + iota
	neverMade
	ofMPICH
	ofStandard
	ofOpenMPI
)

// Serve tells the library that the program has another interface than MPICH's, unless that is nil.
func (l *Library) Serve(other *Interface) { l.other = other }

// handles reads an array of handles, whose length C may not know.
func (l *Library) handles(w Word, n int) []handle {
	if l.other == nil {
		return array[handle](w, n)
	}
	return mapped(array[Word](w, n), l.other.handle)
}

func (i *Interface) handle(theirs Word) handle {
	if theirs < 0 && handle(theirs) >= handle(commKind) {
		return handle(theirs)
	}
	for slot := uint(theirs >> i.shift); i.byTheirs[slot%handleSlots].theirs != 0; slot++ {
		if pair := i.byTheirs[slot%handleSlots]; pair.theirs == theirs {
			return pair.ours
		}
	}
	return neverMade
}

// theirClass returns an error class as the program knows it.
func (l *Library) theirClass(class int) int {
	if l.other == nil {
		return class
	}
	return int(l.other.classes[class])
}

// asGiven returns a number as the program gave it. C moves one that is no constant of the program's
// interface, but may be one of ours, to where there are none.
func asGiven[T ~int](v T) T {
	const stray, reach = -0x60000000, 1 << 24
	if stray-reach < v && v < stray+reach {
		return v - stray
	}
	return v
}

// whyForeign returns what is wrong with a handle that this library has not made, or "" if it may have.
func (h handle) whyForeign() string {
	const cure = ", but the library in use has another; see mpirun-go --abi"
	switch {
	case h == lacking:
		return "is a predefined one that ompi-go does not have"
	case h == neverMade:
		return "is no handle: it was never set, or has been overwritten"
	case h == ofMPICH:
		return "is a handle of MPICH's binary interface" + cure
	case h == ofStandard, 0x20 <= h && h < 0x300:
		return "is a handle of the MPI standard's binary interface" + cure
	case h == ofOpenMPI:
		return "was never set, or is a handle of Open MPI's binary interface" + cure
	}
	return ""
}

// mayBeAddress reports whether h may be the low half of one of Open MPI's handles, which are aligned addresses.
// Those of MPICH's interface have nothing between their kind and their low 16 bits, unless a program has very many.
func (h handle) mayBeAddress() bool { return h%16 == 0 && h>>16%(1<<(placeBits-16)) != 0 }
