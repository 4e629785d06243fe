package main

import "C"

import (
	"runtime"
	"unsafe"

	"github.com/ompi-go/ompi-go/abi/internal/cmpi"
)

// C's MPI is one for the whole process.
var library *cmpi.Library

// The heap holds only the library's own few objects, so collections would come after every 3 MB of garbage,
// and each takes the CPUs from ranks that have none to spare. The ballast counts as live, but is never touched.
var ballast = make([]byte, 8<<20)

// ompiGoStart returns an address in Go's heap, or 0 if C's facts are not of this build.
//
//export ompiGoStart
func ompiGoStart(facts unsafe.Pointer, size uintptr, services, otherInterface unsafe.Pointer) uintptr {
	if size != unsafe.Sizeof(cmpi.Facts{}) {
		return 0
	}
	runtime.KeepAlive(ballast)
	adoptTree()
	library = cmpi.New(*(*host)(services), (*cmpi.Facts)(facts))
	library.Serve((*cmpi.Interface)(otherInterface))
	return uintptr(unsafe.Pointer(library))
}

// ompiGoAttach is a thread's first way into Go, on which the runtime takes it on.
//
//export ompiGoAttach
func ompiGoAttach() {}

//export ompiGoCall
func ompiGoCall(number C.int, arguments, raised unsafe.Pointer) C.int {
	return C.int(library.Call(int(number), arguments, (*cmpi.Raised)(raised)))
}

//export ompiGoRecord
func ompiGoRecord(note unsafe.Pointer) { library.Record((*cmpi.Note)(note)) }
