package diagnose

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

const module = "github.com/ompi-go/ompi-go/"

// cMethod begins the names of the C library's methods, of which each C function has one.
const cMethod = module + "abi/internal/cmpi.(*call)."

// Site is where an application has called package mpi.
type Site struct {
	Call  string // such as "Recv" or "Win.Lock"
	Place string // such as ", at solver/main.go:12"; empty if the library made the call
}

// SiteOf reads a stack, as runtime.Callers gives it.
func SiteOf(callers []uintptr) Site {
	site := Site{Call: "a call"}
	frames := runtime.CallersFrames(callers)
	for more := len(callers) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name, inMPI := strings.CutPrefix(frame.Function, module+"mpi.")
		switch {
		case name == "Main", strings.HasPrefix(frame.Function, module+"mpi/mpitest.(*testJob)"):
			return site
		case strings.HasPrefix(frame.Function, cMethod+"MPI") && !strings.Contains(frame.Function[len(cMethod):], "."):
			site.Place = ", in the C call " + frame.Function[len(cMethod):]
			return site
		case strings.HasSuffix(frame.File, "_test.go"), !inMPI && !inLibrary(frame.Function) && path.Dir(frame.File) != mpiFolder():
			dir, file := path.Split(frame.File)
			site.Place = fmt.Sprintf(", at %s:%d", path.Join(path.Base(dir), file), frame.Line)
			return site
		case inMPI:
			if call := callName(name); call != "" {
				site.Call = call
			}
		}
	}
	return site
}

// mpiFolder returns where package mpi was compiled. Only that gives away a closure
// of a method that was inlined, since it takes the name of the method's caller.
func mpiFolder() string {
	_, self, _, _ := runtime.Caller(0)
	return path.Join(self, "../../../mpi")
}

func inLibrary(function string) bool {
	prefixes := []string{module + "framework", module + "components/", module + "internal/", module + "abi/", "sync.", "runtime."}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

// callName shortens the name of an exported function or method, and returns "" for any other.
func callName(function string) string {
	parts := strings.Split(strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(function), ".")
	if slices.ContainsFunc(parts, func(part string) bool { return part == "" || !unicode.IsUpper(rune(part[0])) }) {
		return ""
	}
	if len(parts) > 1 && parts[0] != "Win" && parts[0] != "File" {
		parts = parts[1:]
	}
	return strings.Join(parts, ".")
}
