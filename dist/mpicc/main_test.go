package main

import (
	"strings"
	"testing"
)

func TestCommandLines(t *testing.T) {
	const link = " -L/p/lib -Wl,-rpath,/p/lib -lmpi_abi"
	environment := map[string]string{"OMPI_CXX": "ccache clang++"}
	for line, want := range map[string]string{
		"mpicc -show":                        "cc -I/p/include" + link,
		"mpicc --showme -o a a.c":            "cc -I/p/include -o a a.c" + link,
		"mpicc -c a.c -show":                 "cc -I/p/include -c a.c",
		"mpicc -show -v":                     "cc -I/p/include -v",
		"mpicc -show -xc -":                  "cc -I/p/include -xc -" + link,
		"mpicc -show -E -DA=\"it's\" $(x).c": `cc -I/p/include -E '-DA="it'\''s"' '$(x).c'`,
		"mpicc -showme:compile":              "-I/p/include",
		"mpicc --showme:link":                link[1:],
		"mpicxx.ompi-go -compile-info":       "ccache clang++ -I/p/include",
		"mpic++ --showme:command":            "ccache clang++",
		"mpicc --cray-print-opts=cflags":     "",
		"mpicc -o show show.c":               "",
	} {
		words := strings.Fields(line)
		if got, _ := newWrapper(words[0], "/p", func(name string) string { return environment[name] }).answer(words[1:]); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
