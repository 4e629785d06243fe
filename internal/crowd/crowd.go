// Package crowd keeps the ranks of a node that has too few CPUs evenly spread over them.
//
// A rank that waits by yielding looks busy to the kernel, and always has warm caches. So
// the kernel leaves six ranks on one CPU and two on the next for a long time, and the job
// goes at the pace of the six. Binding would cure that, but would also keep two ranks that
// compute on one CPU. Instead, a rank that finds its CPU fuller than another steps across,
// and stays as free to be moved as it was.
package crowd

import (
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/hardware"
)

const (
	// A rank looks round after so many polls, unless it has done so within minGap.
	pollsPerLook = 64
	minGap       = 500 * time.Microsecond

	// If those polls took longer than maxGap, it computes or sleeps more than it
	// yields, and the kernel places it well.
	maxGap = 20 * time.Millisecond

	// settling follows a move, in case the kernel has reasons to undo it.
	settling = 4 * time.Millisecond
)

// Seat says where and when one rank last polled. It lies in shared memory.
//
// Ordering rule: none. Only its rank writes it, and a stale value can only cause a needless move.
type Seat struct {
	word atomic.Uint64 // microseconds of the wall clock, which all processes share, above the CPU
}

const cpuBits = 12

func (s *Seat) take(cpu int, now time.Time) {
	s.word.Store(uint64(now.UnixMicro())<<cpuBits | uint64(cpu))
}

// since returns the seat's CPU, and whether it was taken at the given time or later.
func (s *Seat) since(then time.Time) (cpu int, taken bool) {
	word := s.word.Load()
	return int(word % (1 << cpuBits)), word >= uint64(then.UnixMicro())<<cpuBits
}

// scheduler is the kernel's, as the calling thread sees it.
type scheduler interface {
	currentCPU() (cpu int, known bool)
	moveTo(cpu int) (moved bool)
}

type kernel struct{}

func (kernel) currentCPU() (int, bool) { return hardware.ThreadCPU() }
func (kernel) moveTo(cpu int) bool     { return hardware.MoveThread(cpu) }

// Usher is a progress.Source that never has work, and moves the thread that polls it.
type Usher struct {
	polls     uint32
	own       *Seat
	seats     []Seat
	scheduler scheduler

	looked, moved time.Time
	ranksOn       map[int]int // by CPU
}

// NewUsher returns the Usher of the rank that has seats[own].
func NewUsher(seats []Seat, own int) *Usher {
	return &Usher{own: &seats[own], seats: seats, scheduler: kernel{}, ranksOn: map[int]int{}}
}

// Poll implements progress.Source.
func (u *Usher) Poll() bool {
	if u.polls++; u.polls%pollsPerLook == 0 {
		u.look(time.Now())
	}
	return false
}

// Arm implements progress.Source.
func (*Usher) Arm() {}

func (u *Usher) look(now time.Time) {
	gap := now.Sub(u.looked)
	if gap < minGap {
		return
	}
	u.looked = now
	here, known := u.scheduler.currentCPU()
	if !known || here >= 1<<cpuBits || gap > maxGap {
		return
	}
	if u.own.take(here, now); now.Sub(u.moved) < settling {
		return
	}
	// Ranks on a fuller CPU poll no more often than this one, and have their own turn to move.
	if there := u.emptiest(now.Add(-2 * gap)); u.ranksOn[here]-u.ranksOn[there] >= 2 {
		u.moved = now
		if u.own.take(there, now); !u.scheduler.moveTo(there) { // first, so that no other rank comes for the same place
			u.own.take(here, now)
		}
	}
}

// emptiest counts the ranks that have polled since then, and returns the CPU that has the
// fewest. One with none is not a choice: the kernel fills it if it is idle, and else a
// task that computes has it.
func (u *Usher) emptiest(then time.Time) int {
	clear(u.ranksOn)
	for i := range u.seats {
		if cpu, taken := u.seats[i].since(then); taken {
			u.ranksOn[cpu]++
		}
	}
	emptiest, fewest := 0, len(u.seats)+1
	for cpu, ranks := range u.ranksOn {
		if ranks < fewest {
			emptiest, fewest = cpu, ranks
		}
	}
	return emptiest
}
