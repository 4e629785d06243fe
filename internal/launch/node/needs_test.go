package node

import (
	"fmt"
	"strings"
	"testing"
)

func TestNeedsFromSonames(t *testing.T) {
	for sonames, want := range map[string]string{
		"libc.so.6 libmpiseq.so libmpfr.so.6":            "[]   false",
		"libmpichfort.so.12 libmpich.so.12 libmpi.so.12": "[mpich]   false",
		"libmpich.so.12 libpmix.so.2":                    "[mpich]   true",
		"libmpi.so.40":                                   "[openmpi]   true",
		"libmpi_abi.so.1":                                "[standard]   false",
		"libmpi_abi.so.1 libopen-pal.so.90":              "[standard]   true",
		"libmpi_usempif08.so.40 libmpi.so.40":            "[openmpi]  libmpi_usempif08.so.40 true",
		"libmpi.so.20 libopen-pal.so.20":                 "[] libmpi.so.20  true",
		"libmpi.so.12 libopen-pal.so.13":                 "[] libmpi.so.12  true",
		"libmpi_gnu_91.so.12":                            "[] libmpi_gnu_91.so.12  false",
		"libmpi.so.12 libmpi.so.40":                      "[mpich openmpi]   true",
	} {
		n, names := needsOf("", strings.Fields(sonames)), []string{}
		for _, abi := range n.interfaces {
			names = append(names, abi.Name)
		}
		if got := fmt.Sprintf("%v %s %s %v", names, n.other, n.binding, n.pmixOnly); got != want {
			t.Errorf("%s: got %q, want %q", sonames, got, want)
		}
	}
}
