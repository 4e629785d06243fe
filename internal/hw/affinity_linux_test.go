package hw

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// arrives has many goes, since the kernel is free to undo a move at once.
func arrives(cpu int) bool {
	for range 100 {
		MoveThread(cpu)
		if now, known := ThreadCPU(); known && now == cpu {
			return true
		}
	}
	return false
}

func TestAMoveKeepsToTheAllowedCPUsAndLeavesThem(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, after unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	first := -1
	for cpu := range 1024 {
		if moved := MoveThread(cpu); moved != allowed.IsSet(cpu) {
			t.Errorf("CPU %d is allowed: %v, but the thread moved: %v", cpu, allowed.IsSet(cpu), moved)
		} else if moved && !arrives(cpu) {
			t.Errorf("the thread is never on CPU %d after a move there", cpu)
		} else if moved && first < 0 {
			first = cpu
		}
	}
	if err := unix.SchedGetaffinity(0, &after); err != nil || after != allowed {
		t.Errorf("the thread may now run on %x, not %x (%v)", after, allowed, err)
	}

	var only unix.CPUSet
	only.Set(first)
	if err := unix.SchedSetaffinity(0, &only); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := unix.SchedSetaffinity(0, &allowed); err != nil {
			t.Error(err)
		}
	}()
	if cpu, known := ThreadCPU(); !known || cpu != first || MoveThread(first+1) {
		t.Errorf("a thread bound to CPU %d is on %d (known: %v), or could leave", first, cpu, known)
	}
}
