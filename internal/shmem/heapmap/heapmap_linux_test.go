package heapmap

import (
	"errors"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/mpierr"
)

func mapping(t *testing.T, size, flags int) []byte {
	t.Helper()
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|flags)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	return memory
}

func mustMap(t *testing.T, shared []byte) []byte {
	t.Helper()
	heap, err := Map(shared)
	if err != nil {
		t.Fatal(err)
	}
	return heap
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for", what)
		}
	}
}

func awaitUnmapped(t *testing.T) {
	t.Helper()
	await(t, "the finalizers", func() bool {
		runtime.GC()
		collector.mu.Lock()
		defer collector.mu.Unlock()
		return collector.mapped == 0
	})
	runtime.GC()
}

func TestTheHeapGetsPrivatePagesBack(t *testing.T) {
	const size = 1 << 20
	shared := mapping(t, size, unix.MAP_SHARED)
	mustMap(t, shared[4095:size-1])[1] = 42
	awaitUnmapped(t)
	var blocks [][]byte
	for range 32 {
		block := make([]byte, size)
		for i := range block {
			block[i] = 1
		}
		blocks = append(blocks, block)
	}
	if shared[4096] != 42 || shared[size/2] != 0 {
		t.Errorf("the shared pages hold %d and %d, want 42 and 0", shared[4096], shared[size/2])
	}
	runtime.KeepAlive(blocks)
}

func TestAFailureLeavesNoHoleInTheHeap(t *testing.T) {
	if _, err := Map(mapping(t, 1<<20, unix.MAP_PRIVATE)); !errors.Is(err, mpierr.NoMem) {
		t.Errorf("mapping private memory gives %v", err)
	}
	awaitUnmapped(t)
	clear(untouched(1 << 20))
}

func TestABlockThatIsUsedAgainIsNotTouched(t *testing.T) {
	const size = 64 << 20
	runtime.KeepAlive(untouched(size))
	debug.FreeOSMemory() // other tests have touched the heap
	var resident byte
	middle := unsafe.Pointer(&untouched(size)[size/2])
	page := uintptr(unix.Getpagesize())
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(middle)&^(page-1), page, uintptr(unsafe.Pointer(&resident)))
	if errno != 0 || resident&1 != 0 {
		t.Errorf("mincore gives %d, %v", resident, errno)
	}
}

var garbage []byte

func TestMappedMemoryDoesNotPutCollectionsOff(t *testing.T) {
	table := mustMap(t, mapping(t, 16*slack, unix.MAP_SHARED))
	runtime.GC()
	for range 4 * slack >> 20 {
		garbage = untouched(1 << 20)
	}
	await(t, "the garbage to go", func() bool {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc) < len(table)+2*slack
	})
	runtime.KeepAlive(table)
}
