package hw_test

import (
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
)

func TestTopologyIsInLogicalOrder(t *testing.T) {
	all, _ := hw.ParseList("0-15")
	got := hw.Binding{Sys: hwtest.Sys(), CPUs: all}.Topology()
	want, err := hw.Synthetic("package:2 numa:2 l3:1 core:2 pu:2")
	if err != nil || !reflect.DeepEqual(got.Parts, want.Parts) {
		t.Errorf("got %v; want %v, %v", got.Parts, want.Parts, err)
	}
	if !slices.Equal(got.CPUs, []int{0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15}) {
		t.Errorf("the CPUs are %v", got.CPUs)
	}
	for want, cpus := range map[string][]int{
		"package[0][core:L1]":                       {1, 9},
		"package[0][hwt:L3]":                        {9},
		"package[0][core:L0,3] package[1][core:L4]": {0, 8, 3, 11, 4, 12},
	} {
		if text := got.Describe(cpus); text != want {
			t.Errorf("%v is %s, want %s", cpus, text, want)
		}
	}
}

func TestTopologyWhereSysfsIsSilent(t *testing.T) {
	got := hw.Binding{Sys: fstest.MapFS{}, CPUs: []int{1, 3}}.Topology()
	if got.Count(hw.Package) != 1 || got.Count(hw.Core) != 2 || got.Count(hw.HWThread) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestBadListsAndDescriptions(t *testing.T) {
	for _, text := range []string{"", "a", "3-1", "-1", "0--1", "0-99999999999", "1,,2"} {
		if got, err := hw.ParseList(text); err == nil {
			t.Errorf("the list %q is %v", text, got)
		}
	}
	for _, text := range []string{"", "package:2", "core:0", "rack:2 core:2", "core:2 core:2", "pu:2 core:2", "core:9999 pu:9999"} {
		if _, err := hw.Synthetic(text); err == nil {
			t.Errorf("%q is a host", text)
		}
	}
}
