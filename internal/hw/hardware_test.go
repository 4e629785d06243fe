package hw_test

import (
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
)

const none = -1

func parts(b hw.Binding) []int {
	var found []int
	for _, level := range hw.Levels() {
		part, ok := b.Part(level)
		if !ok {
			part = none
		}
		found = append(found, part)
	}
	return found
}

func TestPart(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	old := fstest.MapFS{
		"devices/system/cpu/online":                             file("0-7\n"),
		"devices/system/cpu/cpu5/topology/core_siblings_list":   file("4-7\n"),
		"devices/system/cpu/cpu5/topology/thread_siblings_list": file("5\n"),
		"devices/system/cpu/cpu5/topology/die_cpus_list":        file("4-x\n"),
	}
	sys := hwtest.Sys()
	for name, c := range map[string]struct {
		binding hw.Binding
		want    []int // package, die, NUMA, L3, L2, L1, core, thread
	}{
		"one thread":     {hw.Binding{Sys: sys, CPUs: []int{15}}, []int{4, 4, 6, 6, 7, 7, 7, 15}},
		"one core":       {hw.Binding{Sys: sys, CPUs: []int{3, 11}}, []int{0, 0, 2, 2, 3, 3, 3, none}},
		"two cores":      {hw.Binding{Sys: sys, CPUs: []int{4, 5}}, []int{4, 4, 4, 4, none, none, none, none}},
		"two NUMA nodes": {hw.Binding{Sys: sys, CPUs: []int{1, 2}}, []int{0, 0, none, none, none, none, none, none}},
		"two packages":   {hw.Binding{Sys: sys, CPUs: []int{0, 7}}, slices.Repeat([]int{none}, 8)},
		"unknown":        {hw.Binding{}, slices.Repeat([]int{none}, 8)},
		"old kernel":     {hw.Binding{Sys: old, CPUs: []int{5}}, []int{4, none, 0, none, none, none, 5, 5}},
	} {
		if got := parts(c.binding); !slices.Equal(got, c.want) {
			t.Errorf("%s: parts %v, want %v", name, got, c.want)
		}
	}
}

func TestParseLevel(t *testing.T) {
	for name, want := range map[string]hw.Level{
		"Socket": hw.Package, "hwloc://NUMANode": hw.NUMA, "L2Cache": hw.L2, "PU": hw.HWThread,
	} {
		if got, ok := hw.ParseLevel(name); !ok || got != want {
			t.Errorf("%s is %q, %v; want %q", name, got, ok, want)
		}
	}
	if _, ok := hw.ParseLevel("rack"); ok {
		t.Error("rack is a level")
	}
}

func TestCurrentHasTheCPUsThatGoSees(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux binds processes")
	}
	if cpus := hw.Current().CPUs; len(cpus) != runtime.NumCPU() {
		t.Errorf("CPUs %v, want %d of them", cpus, runtime.NumCPU())
	}
}
