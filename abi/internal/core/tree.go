package main

/*
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

static const char *own_path(void) {
	Dl_info own;
	return dladdr(own_path, &own) ? own.dli_fname : "";
}
*/
import "C"

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/internal/prefix"
)

// adoptTree has a library that is part of an installed tree read that tree's parameter file, under any launcher.
// It asks C for the variable, since Go does not yet know what the program has set.
func adoptTree() {
	name := C.CString(prefix.SystemDirVariable)
	defer C.free(unsafe.Pointer(name))
	if C.getenv(name) == nil {
		_ = prefix.Configure(prefix.Of(C.GoString(C.own_path()))) // only a path with a NUL could fail
	}
}
