//go:build libfabric && cgo

package fi

// #cgo linux LDFLAGS: -ldl
// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"unsafe"
)

// process is what libfabric keeps for the whole process, and so this package must.
var process struct {
	sync.Mutex
	libraries map[string]*library // by path; none is ever unloaded
	sharers   []*Endpoint         // see sharingProvider
}

type library struct {
	calls C.library

	// blind says that the library may cache registrations, and not be told when the
	// memory goes. That is so if somebody else loaded it, before it could be told not to.
	blind bool
}

// ErrAgain says that the provider has no room now. It may be making a connection.
var ErrAgain = errors.New("the provider has no room")

const monitorVariable = "FI_MR_CACHE_MONITOR"

// monitorIsSafe reports whether the environment turns libfabric's cache of registrations
// off, or has the kernel tell it of changes. The usual monitor sees only libc's calls, and so
// misses the pages that Go's scavenger gives back.
func monitorIsSafe() bool {
	value, _ := getenv(monitorVariable)
	return slices.Contains([]string{"disabled", "userfaultfd", "kdreg2"}, value)
}

// guarded runs f, in which the library reads its environment and may take signals over.
// Both are as before when it returns. It needs the process's lock.
func guarded(f func()) {
	// Without these, the PSM libraries have the signals of faults from the moment they load.
	settings := map[string]string{"IPATH_NO_BACKTRACE": "1", "HFI_NO_BACKTRACE": "1"}
	if !monitorIsSafe() {
		settings[monitorVariable], settings["FI_MR_CACHE_MAX_COUNT"] = "disabled", "0"
	}
	for name, value := range settings {
		old, wasSet := getenv(name)
		setenv(name, value, true)
		defer setenv(name, old, wasSet)
	}
	C.ofi_save_signals()
	defer C.ofi_restore_signals()
	f()
}

// getenv reads libc's environment, of which Go's is only a copy.
func getenv(name string) (value string, isSet bool) {
	found := C.getenv(cString(name))
	return C.GoString(found), found != nil
}

func setenv(name, value string, isSet bool) {
	if isSet {
		C.setenv(cString(name), cString(value), 1)
	} else {
		C.unsetenv(cString(name))
	}
}

// cString is for a call that does not keep its argument.
func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(s), 0)[0])) }

// load needs the process's lock, and must be guarded.
func load(path string, safeBefore bool) (*library, error) {
	if l := process.libraries[path]; l != nil {
		return l, nil
	}
	l := &library{blind: bool(C.ofi_is_loaded(cString(path))) && !safeBefore}
	if reason := C.ofi_load(cString(path), &l.calls); reason != nil {
		return nil, fmt.Errorf("libfabric cannot be loaded: %s", C.GoString(reason))
	}
	if process.libraries == nil {
		process.libraries = map[string]*library{}
	}
	process.libraries[path] = l
	return l, nil
}

func (l *library) version() string {
	v := C.ofi_version(&l.calls)
	return fmt.Sprintf("%d.%d", v>>16, v&0xffff)
}

// errorOf translates what a call has returned.
func (l *library) errorOf(code C.int) error {
	switch {
	case code == 0:
		return nil
	case code == -C.FI_EAGAIN:
		return ErrAgain
	case code > -C.FI_ERRNO_OFFSET:
		return syscall.Errno(-code)
	}
	return errors.New(C.GoString(C.ofi_strerror(&l.calls, -code)))
}

// failure is errorOf with the name of the call.
func (l *library) failure(call string, code C.int) error {
	if code == 0 || code == -C.FI_EAGAIN {
		return l.errorOf(code)
	}
	return fmt.Errorf("%s: %w", call, l.errorOf(code))
}
