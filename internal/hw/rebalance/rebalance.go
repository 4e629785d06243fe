// Package rebalance keeps the ranks of an oversubscribed node evenly spread over its CPUs.
//
// A rank that waits by yielding looks busy to the kernel, and always has warm caches. So
// the kernel leaves six ranks on one CPU and two on the next for a long time, and the job
// goes at the pace of the six. Binding would cure that, but would also keep two ranks that
// compute on one CPU. Instead, the ranks that are polling step across to equal blocks, in the
// order of their numbers, and stay as free to be moved as they were. Ranks with near numbers
// tend to talk most, and on one CPU their messages stay in its cache.
package rebalance

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
)

const (
	// A rank looks round after so many polls, unless it has done so within minGap.
	pollsPerLook = 16
	minGap       = 500 * time.Microsecond

	// If those polls took longer than maxGap, it computes or sleeps more than it
	// yields, and the kernel places it well.
	maxGap = 20 * time.Millisecond

	// A slot that is older than so many of this rank's gaps belongs to a rank that does not poll.
	staleGaps = 4

	// settling follows a move, in case the kernel has reasons to undo it.
	settling = 4 * time.Millisecond
)

// CPUSlot says where and when one rank last polled. It lies in shared memory.
//
// Ordering rule: none. Only its rank writes it, and a stale value can only cause a needless move.
type CPUSlot struct {
	word    atomic.Uint64 // microseconds of the wall clock, which all processes share, above the CPU
	binding atomic.Uint64 // a hash of the CPUs that the rank may use
}

const cpuBits = 12

func (s *CPUSlot) take(cpu int, now time.Time) {
	s.word.Store(uint64(now.UnixMicro())<<cpuBits | uint64(cpu))
}

// since returns the slot's CPU, and whether it was taken at the given time or later.
func (s *CPUSlot) since(then time.Time) (cpu int, taken bool) {
	word := s.word.Load()
	return int(word % (1 << cpuBits)), word >= uint64(then.UnixMicro())<<cpuBits
}

// scheduler is the kernel's, as the calling thread sees it.
type scheduler interface {
	currentCPU() (cpu int, known bool)
	allowed() []int // in order
	moveTo(cpu int) (moved bool)
}

type kernel struct{}

func (kernel) currentCPU() (int, bool) { return hw.ThreadCPU() }
func (kernel) allowed() []int          { return hw.Current().CPUs }
func (kernel) moveTo(cpu int) bool     { return hw.MoveThread(cpu) }

// Rebalancer is a progress.Source that never has work, and moves the thread that polls it.
type Rebalancer struct {
	polls     uint32
	own, node int
	slots     []CPUSlot
	scheduler scheduler

	looked, moved time.Time
	allowed       []int        // nil until they are needed
	loads         map[int]load // by CPU
	cpus          []int        // the keys of loads
}

// load counts the ranks that poll on one CPU. Those with another binding than this rank's are taken as fixed.
type load struct{ all, fixed int }

// New returns the Rebalancer of the rank that has slots[own]. The number of its node turns the
// order of the blocks, so that the leaders of virtual nodes on one host do not share a CPU.
func New(slots []CPUSlot, own, node int) *Rebalancer {
	return &Rebalancer{own: own, node: node, slots: slots, scheduler: kernel{}, loads: map[int]load{}}
}

// Poll implements progress.Source.
func (r *Rebalancer) Poll() bool {
	if r.polls++; r.polls%pollsPerLook == 0 {
		r.look(time.Now())
	}
	return false
}

// Arm implements progress.Source.
func (*Rebalancer) Arm() {}

func (r *Rebalancer) look(now time.Time) {
	gap := now.Sub(r.looked)
	if gap < minGap {
		return
	}
	r.looked = now
	here, known := r.scheduler.currentCPU()
	if !known || here >= 1<<cpuBits || gap > maxGap {
		return
	}
	slot := &r.slots[r.own]
	if !slices.Contains(r.allowed, here) {
		r.readBinding()
	}
	if slot.take(here, now); now.Sub(r.moved) < settling {
		return
	}
	// One that is alone has the best of places. One whose block is fuller waits for others to leave it.
	there := r.block(r.count(now.Add(-staleGaps * gap)))
	if there != here && r.loads[here].all >= max(r.loads[there].all, 2) {
		slot.take(there, now) // first, so that no other rank counts on the same room
		if r.moved = now; !r.scheduler.moveTo(there) {
			slot.take(here, now)
			r.readBinding()
		}
	}
}

// readBinding is for the first look, and for any sign that somebody has changed the binding.
func (r *Rebalancer) readBinding() {
	r.allowed = r.scheduler.allowed()
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, r.allowed) // a hash takes everything
	r.slots[r.own].binding.Store(hash.Sum64())
}

// count fills in the loads from the ranks that have polled since then, on CPUs that this one may
// use. It returns how many those are, and how many of them come before this one and have its binding.
func (r *Rebalancer) count(then time.Time) (polling, ahead int) {
	clear(r.loads)
	r.cpus = r.cpus[:0]
	binding := r.slots[r.own].binding.Load()
	for i := range r.slots {
		cpu, taken := r.slots[i].since(then)
		if _, allowed := slices.BinarySearch(r.allowed, cpu); !taken || !allowed {
			continue
		}
		polling++
		l := r.loads[cpu]
		if l.all++; l.all == 1 {
			r.cpus = append(r.cpus, cpu)
		}
		if r.slots[i].binding.Load() != binding {
			l.fixed++
		} else if i < r.own {
			ahead++
		}
		r.loads[cpu] = l
	}
	slices.Sort(r.cpus)
	return polling, ahead
}

// block returns the CPU for this rank. A CPU where no rank polls gets no block: the
// kernel fills it if it is idle, and else a task that computes has it.
func (r *Rebalancer) block(polling, ahead int) (cpu int) {
	for i := range r.cpus {
		cpu = r.cpus[(i+r.node)%len(r.cpus)]
		share := (i+1)*polling/len(r.cpus) - i*polling/len(r.cpus)
		if ahead -= max(share-r.loads[cpu].fixed, 0); ahead < 0 {
			break
		}
	}
	return cpu
}
