package mpi

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// unseenErrors counts the requests that have failed and whose error nobody has
// asked for, for Finalize to report. It has a lock of its own, since a request
// that could not start is made and read without the session's.
type unseenErrors struct {
	mu    sync.Mutex
	kinds []*unseenError
}

// unseenError counts those with one text.
type unseenError struct {
	text  string
	count atomic.Int64
}

// maxUnseen bounds the texts that are kept. Any further ones count as one.
const maxUnseen = 16

// requestError is the error of an operation.
type requestError struct {
	err    *Error
	unseen atomic.Pointer[unseenError] // where it counts, until it is looked at
}

func (e *requestError) look() {
	if kind := e.unseen.Swap(nil); kind != nil {
		kind.count.Add(-1)
	}
}

// add counts e, unless the program has asked for it or hears of it in another way.
func (u *unseenErrors) add(e *requestError) {
	if errors.Is(e.err, ErrCanceled) || errors.Is(e.err, ErrRevoked) || errors.Is(e.err, ErrProcAborted) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.prune()
	text := e.err.Error()
	find := func() int {
		return slices.IndexFunc(u.kinds, func(kind *unseenError) bool { return kind.text == text })
	}
	if find() < 0 && len(u.kinds) >= maxUnseen {
		text = "another error"
	}
	if find() < 0 {
		u.kinds = append(u.kinds, &unseenError{text: text})
	}
	kind := u.kinds[find()]
	kind.count.Add(1)
	e.unseen.Store(kind)
}

func (u *unseenErrors) prune() {
	u.kinds = slices.DeleteFunc(u.kinds, func(kind *unseenError) bool { return kind.count.Load() == 0 })
}

func (u *unseenErrors) warnings() (warnings []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.prune()
	for _, kind := range u.kinds {
		warning := "a request that failed and was never waited for: " + kind.text
		if count := kind.count.Load(); count > 1 {
			warning += fmt.Sprintf(" (%d times)", count)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
