package core

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/ft"
)

// ContextStep is the distance from one communicator's first context to the next one's.
// Those below it belong to the library itself.
const ContextStep = ft.ContextStep

// Contexts hands out the contexts of communicators and windows.
//
// A job numbers its communicators from an origin that follows from its identity.
// Upwards from there its ranks take turns, and downwards lie the World and Self of
// its later sessions. There are 2^54 origins, so a process with a thousand
// communicators from different jobs has two alike with a chance of 1 in 2^35.
type Contexts struct {
	origin     uint64
	rank, size uint64
	made       atomic.Uint64
}

func newContexts(job proc.Job, rank, size int) *Contexts {
	return &Contexts{origin: originOf(uint64(job)), rank: uint64(rank), size: uint64(size)}
}

const roomForSessions = 1 << 40

func originOf(hash uint64) uint64 { return roomForSessions + hash>>10 }

// Rendezvous returns a context that follows from a tag and a group, for processes that have no communicator in common yet.
func (j *Instance) Rendezvous(tag string, group ranks.List) uint64 {
	text := fmt.Appendf(nil, "%q", tag)
	for rank := range group.Len() {
		name := j.Procs.Name(group.Proc(rank))
		text = fmt.Appendf(text, " %x.%x", uint64(name.Job), name.Rank)
	}
	return originOf(hash(string(text))) * ContextStep
}

// New returns a context that no process has used or ever will. A new communicator
// takes one from one of its members, so there is nothing to agree on, and
// creations on different parents cannot get in each other's way. It needs no lock.
func (c *Contexts) New() uint64 {
	const predefined = 2
	return (c.origin + predefined + c.made.Add(1)*c.size + c.rank) * ContextStep
}

// ofSession returns those of the World and Self of an instance's nth session of a name.
func (c *Contexts) ofSession(name string, n uint64) (world, self uint64) {
	origin := c.origin
	if name != "" {
		origin = originOf(hash(fmt.Sprint(origin, " ", name)))
	}
	world = (origin + 1 - 2*n) * ContextStep
	return world, world + ContextStep
}

// Number returns a short name for the communicator of a context, the same on all ranks of the job.
func (c *Contexts) Number(context uint64) int64 {
	if n := int64(context/ContextStep - c.origin); -roomForSessions < n && n < roomForSessions {
		return n
	}
	return int64(context / ContextStep % 1e6) // it has come from another job, or from a name
}

// AbandonContext marks a context as Unwanted, for a communicator that has failed on this
// rank without being revoked. It needs the lock.
func (j *Instance) AbandonContext(context uint64) { j.abandoned.Add(context) }

// Unwanted reports whether a context belongs to a communicator whose messages can never be received. It needs the lock.
func (j *Instance) Unwanted(context uint64) bool {
	return j.Failures.IsRevoked(context) || j.abandoned.Has(context)
}

// DiscardUnwanted drops such messages, which would cost their senders their credit. It needs the lock.
func (j *Instance) DiscardUnwanted() {
	if discard(j.PMLs, j.Unwanted) {
		return
	}
	// With any other PML, all that can be done is to receive those that have come.
	for _, status := range slices.Collect(j.PML.Unmatched()) {
		if j.Unwanted(status.Context) {
			j.PML.Recv(&pml.Request{Envelope: status.Envelope, Peer: status.Peer, Owner: nobody{}})
		}
	}
}

// nobody owns the receives that only drop a message.
type nobody struct{}

func (nobody) Complete(*pml.Request) {}
