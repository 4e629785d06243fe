// Package callsite finds where a program has called the library, be it in Go, C or
// Python. Taking a site is cheap, and naming it is put off until somebody must read it.
package callsite

import (
	"cmp"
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

// Frame is a place in a program.
type Frame struct {
	Function string // empty if unknown
	File     string // of the source; or, with no Line, the binary and an offset in it
	Line     int
}

// Where returns the last folder, the file and the line, such as "solver/main.go:12".
func (f Frame) Where() string {
	if f.Line == 0 {
		return f.File
	}
	dir, file := path.Split(f.File)
	if dir = path.Base(dir); dir == "/" {
		dir = ""
	}
	return fmt.Sprintf("%s:%d", path.Join(dir, file), f.Line)
}

func (f Frame) String() string {
	if f.Function == "" || f.File == "" {
		return f.Function + f.Where()
	}
	return f.Function + " at " + f.Where()
}

// Site is where an application has called the library.
type Site struct {
	Call  string // such as "Recv" or "Win.Lock"
	Place string // such as ", at solver/main.go:12"; empty if the library made the call
	Frame Frame  // zero if unknown
}

// Foreign is a program in another language, which calls through the C library.
type Foreign interface {
	// Caller returns who has made the call that this thread is in, or 0. It takes a call into C.
	Caller() uintptr

	// Frame names such a caller. Unless the Finder is Exact, the call must still be under way.
	Frame(caller uintptr) Frame

	// Positions returns where the program is now, as far as that can be found out.
	Positions() []Position
}

// Finder takes and names sites. The zero Finder serves a Go program. Any goroutine may use one, with or without the lock.
type Finder struct {
	Foreign Foreign // nil in a Go program

	// Exact says that a tool wants the site of every call, and will pay for it.
	Exact bool
}

// Here returns the site of the call that this goroutine is in. It takes microseconds at least.
func (f Finder) Here() Site {
	var callers [32]uintptr
	return f.Of(callers[:runtime.Callers(2, callers[:])], f.Caller())
}

// Caller returns the foreign caller of the call that this goroutine is in, or 0.
func (f Finder) Caller() uintptr {
	if f.Foreign == nil {
		return 0
	}
	return f.Foreign.Caller()
}

// Of names a stack, as runtime.Callers gives it, and the Caller that goes with it.
func (f Finder) Of(callers []uintptr, foreign uintptr) Site {
	site, cName := read(callers)
	if foreign != 0 {
		site.Frame = f.Foreign.Frame(foreign)
	}
	switch known := site.Frame != (Frame{}); {
	case cName != "" && known:
		site.Place = ", in the C call " + cName + " from " + site.Frame.String()
	case cName != "":
		site.Place = ", in the C call " + cName
	case foreign != 0 && known:
		site.Place = ", in " + site.Frame.String()
	case known:
		site.Place = ", at " + site.Frame.Where()
	}
	site.Call = cmp.Or(site.Call, "a call")
	return site
}

// read follows a stack out to the application, or else to the C function that it names.
func read(callers []uintptr) (site Site, cName string) {
	frames := runtime.CallersFrames(callers)
	for more := len(callers) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name, inMPI := strings.CutPrefix(frame.Function, module+"mpi.")
		switch {
		case name == "Main", strings.HasPrefix(frame.Function, module+"mpi/mpitest.(*testJob)"):
			return site, ""
		case strings.HasPrefix(frame.Function, cMethod+"MPI") && !strings.Contains(frame.Function[len(cMethod):], "."):
			return site, frame.Function[len(cMethod):]
		case strings.HasSuffix(frame.File, "_test.go"), !inMPI && !inLibrary(frame.Function) && path.Dir(frame.File) != mpiFolder():
			site.Frame = Frame{Function: path.Base(frame.Function), File: frame.File, Line: frame.Line}
			return site, ""
		case inMPI:
			site.Call = cmp.Or(callName(name), site.Call)
		}
	}
	return site, ""
}

// mpiFolder returns where package mpi was compiled. Only that gives away a closure
// of a method that was inlined, since it takes the name of the method's caller.
func mpiFolder() string {
	_, self, _, _ := runtime.Caller(0)
	return path.Join(self, "../../../mpi")
}

func inLibrary(function string) bool {
	prefixes := []string{module + "framework", module + "components/", module + "internal/", module + "abi/", "sync.", "runtime.", "_cgoexp_"}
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
	return strings.TrimSuffix(strings.Join(parts, "."), "Locked") // as the C library has WaitLocked for Wait
}
