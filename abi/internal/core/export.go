package main

import "C"

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/abi/internal/cmpi"
)

// C's MPI is one for the whole process.
var library *cmpi.Library

// ompiGoStart returns an address in Go's heap, or 0 if C's facts are not of this build.
//
//export ompiGoStart
func ompiGoStart(facts unsafe.Pointer, size uintptr, callBack unsafe.Pointer) uintptr {
	if size != unsafe.Sizeof(cmpi.Facts{}) {
		return 0
	}
	library = cmpi.New(host{callBack}, (*cmpi.Facts)(facts))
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
