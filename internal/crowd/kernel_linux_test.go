package crowd

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAMoveKeepsToTheAllowedCPUsAndLeavesThem(t *testing.T) {
	runtime.LockOSThread() // for good, so that the thread ends with the test
	var allowed, after unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	last := 0
	for cpu := range 256 {
		if moved := (kernel{}).moveTo(cpu); moved != allowed.IsSet(cpu) {
			t.Errorf("CPU %d is allowed: %v, but the thread moved: %v", cpu, allowed.IsSet(cpu), moved)
		} else if moved {
			last = cpu
		}
	}
	if err := unix.SchedGetaffinity(0, &after); err != nil || after != allowed {
		t.Errorf("the thread may now run on %x, not %x (%v)", after, allowed, err)
	}

	var only unix.CPUSet
	only.Set(last)
	if err := unix.SchedSetaffinity(0, &only); err != nil {
		t.Fatal(err)
	}
	if cpu, known := (kernel{}).currentCPU(); !known || cpu != last || (kernel{}).moveTo(last-1) {
		t.Errorf("a thread bound to CPU %d is on %d (known: %v), or could leave", last, cpu, known)
	}
}
