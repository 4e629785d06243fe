package check

import (
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
)

// A deadlock is certain only if no goroutine is left that could make another call.

// JobLabel is the key of the profiler's label that goroutines of a job inside a process carry.
const JobLabel = "mpitest.job"

const module = "github.com/ompi-go/ompi-go/"

// Asleep reports whether exactly so many of the program's goroutines wait in the library,
// and the others wait only for those. One that waits for a channel may be woken by a
// timer, so it does not count as asleep.
//
// Given a job's JobLabel, it leaves out other such jobs and the tests that run them.
//
// A goroutine that has just been woken may look asleep, so ask twice with a pause between.
func Asleep(waiters int, job string) bool {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // only this form has the labels
	_, groups, _ := strings.Cut(profile.String(), "\n")
	for group := range strings.SplitSeq(strings.TrimSpace(groups), "\n\n") {
		count, frames := readGroup(group)
		labelled := strings.Contains(group, strconv.Quote(JobLabel))
		switch {
		case count == 0:
			return false
		case job != "" && labelled && !strings.Contains(group, strconv.Quote(job)):
		case job != "" && !labelled && frames.has("testing."):
		case frames.has(module + "framework/progress.(*Engine).Wait"):
			waiters -= count
		case !frames.ofLibrary() && !frames.awaitOthers():
			return false
		}
	}
	return waiters == 0
}

// frames are those of a goroutine, innermost first, without the runtime's.
type frames []runtime.Frame

// readGroup reads "3 @ 0x47a8ee 0x4591d5", which is the first line for goroutines with one stack.
func readGroup(group string) (count int, stack frames) {
	line, _, _ := strings.Cut(group, "\n")
	number, addresses, _ := strings.Cut(line, " @ ")
	count, _ = strconv.Atoi(number)
	var callers []uintptr
	for address := range strings.FieldsSeq(addresses) {
		pc, _ := strconv.ParseUint(address, 0, 64)
		callers = append(callers, uintptr(pc))
	}
	for all, more := runtime.CallersFrames(callers), true; more; {
		var frame runtime.Frame
		if frame, more = all.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			stack = append(stack, frame)
		}
	}
	return count, stack
}

func (f frames) has(prefix string) bool {
	return slices.ContainsFunc(f, func(frame runtime.Frame) bool { return strings.HasPrefix(frame.Function, prefix) })
}

func (f frames) awaitOthers() bool {
	return len(f) > 1 && strings.HasPrefix(f[0].Function, "sync.") && f[1].Function == "sync.(*WaitGroup).Wait"
}

// ofLibrary reports whether the goroutine serves the library, or merely passes on signals or a plugin's output.
func (f frames) ofLibrary() bool {
	packages := []string{
		module + "framework/", module + "components/", module + "internal/", module + "mpi/mpitest.(*watcher)", "os/signal.", "os/exec.",
	}
	for _, root := range slices.Backward(f) {
		if !strings.HasPrefix(root.Function, "sync.") {
			return !strings.HasSuffix(root.File, "_test.go") && !strings.HasPrefix(root.Function, module+"internal/testing/") &&
				slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(root.Function, prefix) })
		}
	}
	return false
}
