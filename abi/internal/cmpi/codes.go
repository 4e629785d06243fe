package cmpi

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A code of ours is a class in the low bits, and above them a serial number that
// finds the text for as long as it is among the latest.
const (
	classBits = 8
	classMask = 1<<classBits - 1
	serials   = MPI_ERR_LASTCODE >> classBits
)

type errorCodes struct {
	mu     sync.Mutex
	serial int
	recent [256]notedError
	added  map[int]*addedCode // the application's
	last   int32              // MPI_LASTUSEDCODE
}

type notedError struct {
	code int
	text string
}

type addedCode struct {
	class int
	text  string
}

func (e *errorCodes) note(class int, text string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	if class == MPI_ERR_IN_STATUS { // programs compare with it
		e.recent[0] = notedError{class, text}
		return class
	}
	e.serial = e.serial%serials + 1
	code := e.serial<<classBits | class
	e.recent[e.serial%len(e.recent)] = notedError{code, text}
	return code
}

func (e *errorCodes) class(code int) (int, error) {
	if 0 <= code && code <= MPI_ERR_LASTCODE {
		return code & classMask, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if added := e.added[code]; added != nil {
		return added.class, nil
	}
	return 0, mpierr.New(mpi.ErrArg, "%d is no error code", asGiven(code))
}

func (e *errorCodes) text(code int) string {
	if code == MPI_SUCCESS {
		return "no error"
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if added := e.added[code]; added != nil {
		return added.text
	}
	if noted := e.recent[uint8(code>>classBits)]; noted.code == code {
		return noted.text
	}
	for class, value := range errorClasses {
		if value == code&classMask && code > 0 {
			return class.Error()
		}
	}
	return cmp.Or(toolErrors[code], fmt.Sprint("error code ", asGiven(code)))
}

// add makes a code of the class, or a new class if that is MPI_UNDEFINED.
func (e *errorCodes) add(class int) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.last++
	if class == MPI_UNDEFINED {
		class = int(e.last)
	}
	if e.added == nil {
		e.added = map[int]*addedCode{}
	}
	e.added[int(e.last)] = &addedCode{class: class}
	return int(e.last)
}

func (e *errorCodes) addClass() int { return e.add(MPI_UNDEFINED) }

func (e *errorCodes) addCode(class int) (int, error) {
	if own, err := e.class(class); err != nil || own != class {
		return 0, mpierr.New(mpi.ErrArg, "%d is no error class", asGiven(class))
	}
	return e.add(class), nil
}

func (e *errorCodes) change(code int, how func(*addedCode) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.added[code] == nil {
		return mpierr.New(mpi.ErrArg, "%d is no error code that the program has added", code)
	}
	return how(e.added[code])
}

func (e *errorCodes) describe(code int, text string) error {
	return e.change(code, func(added *addedCode) error {
		added.text = text
		return nil
	})
}

func (e *errorCodes) removeCode(code int) error {
	return e.change(code, func(added *addedCode) error {
		if added.class == code {
			return mpierr.New(mpi.ErrArg, "%d is an error class; use MPI_Remove_error_class", code)
		}
		return e.remove(code)
	})
}

func (e *errorCodes) removeClass(class int) error {
	return e.change(class, func(added *addedCode) error {
		if added.class != class {
			return mpierr.New(mpi.ErrArg, "%d is an error code; use MPI_Remove_error_code", class)
		}
		for code, other := range e.added {
			if other.class == class && code != class {
				return mpierr.New(mpi.ErrOther, "the error class %d still has the code %d; remove that first", class, code)
			}
		}
		return e.remove(class)
	})
}

// remove needs mu.
func (e *errorCodes) remove(code int) error {
	if e.added[code].text != "" {
		return mpierr.New(mpi.ErrOther, "%d still has its string; call MPI_Remove_error_string first", code)
	}
	delete(e.added, code)
	return nil
}
