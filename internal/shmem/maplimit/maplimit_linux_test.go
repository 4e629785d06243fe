package maplimit

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMeasureCountsMappings(t *testing.T) {
	const more, drift = 500, 50 // the runtime's own mappings split and merge meanwhile
	before, known := Measure()
	for range more {
		page, err := unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_READ, unix.MAP_SHARED|unix.MAP_ANON)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = unix.Munmap(page) }()
	}
	after, _ := Measure()
	if added := after.Used - before.Used; !known || added < more-drift || added > more+drift || after.Limit < after.Used {
		t.Errorf("%d mappings took the count from %+v to %+v", more, before, after)
	}
	if !strings.Contains(after.Err().Error(), "vm.max_map_count") {
		t.Errorf("%q does not name the limit", after.Err())
	}
}

func TestARealLackOfMemoryIsNotBlamedOnTheLimit(t *testing.T) {
	if err := Explain(syscall.ENOMEM); !errors.Is(err, syscall.ENOMEM) {
		t.Error(err)
	}
}
