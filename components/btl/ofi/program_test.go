//go:build libfabric && cgo && linux

package ofi_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/mpi"
)

// The tests of whole jobs run this binary on two ranks, with one of these as its first argument.
var programs = map[string]func(*mpi.Comm) error{
	"exchange": exchange, "window": window, "wait": wait, "signals": signals, "reuse": reuse, "stop": stop, "later": later,
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && programs[os.Args[1]] != nil {
		mpi.Main(func(world *mpi.Comm) error {
			err := programs[os.Args[1]](world)
			if err == nil {
				fmt.Println("done")
			}
			return err
		})
		return
	}
	goleak.VerifyTestMain(m)
}

const long = 3 << 20

func exchange(world *mpi.Comm) error {
	peer := 1 - world.Rank()
	for _, size := range []int{1000, long} {
		out, in := bytes.Repeat([]byte{byte(1 + world.Rank())}, size), make([]byte, size)
		if _, err := world.Sendrecv(mpi.Slice(out), peer, 0, mpi.Slice(in), peer, 0); err != nil {
			return err
		}
		if bytes.Count(in, []byte{byte(1 + peer)}) != size {
			return fmt.Errorf("rank %d received the wrong bytes", world.Rank())
		}
	}
	return nil
}

func window(world *mpi.Comm) error {
	part, data, at := make([]byte, long), bytes.Repeat([]byte{7}, long), mpi.Target{Rank: 1 - world.Rank()}
	win, err := mpi.WinCreate(world, mpi.Slice(part), nil)
	if err == nil {
		err = cmp.Or(win.Lock(mpi.LockShared, at.Rank), win.Put(mpi.Slice(data), at), win.Unlock(at.Rank), win.Free())
	}
	if err == nil && !bytes.Equal(part, data) {
		return errors.New("the window has the wrong bytes")
	}
	return err
}

// wait prints the processor's time that rank 0 takes over a wait of a second.
func wait(world *mpi.Comm) error {
	if err := exchange(world); err != nil {
		return err
	}
	if world.Rank() == 1 {
		time.Sleep(time.Second)
		return world.Send(mpi.Buffer{}, 0, 0)
	}
	before := cpuTime()
	_, err := world.Recv(mpi.Buffer{}, 1, 0)
	fmt.Println(cpuTime() - before)
	return err
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // its arguments are right
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// handlers returns the system's record of each standard signal.
func handlers() (all [32][4]uintptr) {
	for s := range all {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(s), 0, uintptr(unsafe.Pointer(&all[s])), 8, 0, 0)
		all[s][2], all[s][3] = 0, 0 // only the handler and the flags
		all[s][1] &= 0x08000000     // SA_ONSTACK
	}
	return all
}

var handlersAtStart = handlers()

func signals(world *mpi.Comm) error {
	if err := exchange(world); err != nil {
		return err
	}
	if now := handlers(); now != handlersAtStart {
		return fmt.Errorf("the handlers of signals were %x, and are %x", handlersAtStart, now)
	}
	if faults() == nil {
		return errors.New("a fault is no panic")
	}
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGTERM)
	if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
		return err
	}
	<-caught
	return cmp.Or(exchange(world), exec.Command("true").Run())
}

func faults() (panicked any) {
	defer func() { panicked = recover() }()
	var nowhere *int
	return *nowhere //nolint:govet // the fault is the point
}

// reuse sends from one address again and again, with other pages there each time: those
// of a new mapping, as after C's free and malloc, and those that Go's scavenger leaves.
func reuse(world *mpi.Comm) error {
	mapping, err := unix.Mmap(-1, 0, long, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	for round := byte(1); round <= 8 && err == nil; round++ {
		var data []byte
		if debug.FreeOSMemory(); os.Args[2] == "go" {
			data = make([]byte, long)
		} else {
			const flags = unix.MAP_ANON | unix.MAP_PRIVATE | unix.MAP_FIXED
			if _, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&mapping[0]), long, unix.PROT_READ|unix.PROT_WRITE, flags); err != nil {
				return err
			}
			data = mapping
		}
		if world.Rank() == 0 {
			for i := range data {
				data[i] = round
			}
			err = world.Send(mpi.Slice(data), 1, 0)
		} else if _, err = world.Recv(mpi.Slice(data), 0, 0); err == nil && bytes.Count(data, []byte{round}) != long {
			return fmt.Errorf("message %d has the stale data of message %d", round, data[0])
		}
	}
	return err
}

// stop has rank 0 stop rank 1 for longer than it takes to wonder about it, and send to it meanwhile.
func stop(world *mpi.Comm) error {
	pid := os.Getpid()
	if err := cmp.Or(exchange(world), world.Bcast(mpi.Ptr(&pid), 1), world.Barrier()); err != nil {
		return err
	}
	if world.Rank() == 0 {
		time.AfterFunc(4*time.Second, func() { _ = syscall.Kill(pid, syscall.SIGCONT) })
		if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
			return err
		}
	}
	return exchange(world)
}

// later exchanges once more when a file exists.
func later(world *mpi.Comm) error {
	if err := exchange(world); err != nil {
		return err
	}
	fmt.Println("ready")
	for _, err := os.Stat(os.Args[2]); err != nil; _, err = os.Stat(os.Args[2]) {
		time.Sleep(10 * time.Millisecond)
	}
	return exchange(world)
}

// arguments makes mpirun-go's from settings of the form name=value. A name that starts with _ is the component's.
func arguments(settings string, program ...string) (args []string) {
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		if name[0] == '_' {
			name = "btl_ofi" + name
		}
		args = append(args, "--mca", name, value)
	}
	self, _ := os.Executable()
	return append(append(args, "-n", "2", self), program...)
}
