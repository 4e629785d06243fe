package main

import "C"

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/abi/internal/cmpi"
)

// C's MPI is one for the whole process.
var library = cmpi.New(host{})

//export ompiGoCall
func ompiGoCall(number C.int, arguments unsafe.Pointer) C.int {
	return C.int(library.Call(int(number), arguments))
}
