package cmpi

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

var errMissing = mpierr.New(mpi.ErrUnsupportedOperation, "ompi-go does not have this function")

type handlerObject struct {
	handle handle
	fn     Word // 0 if it is predefined
}

func (c *call) handler(w Word) *handlerObject { return lookup(c, &c.handlers, w) }

// newHandler makes one that lasts: objects may hand its handle out long after MPI_Errhandler_free.
func (l *Library) newHandler(fn Word) (handle, error) {
	if fn == 0 {
		return 0, errNull
	}
	h := &handlerObject{fn: fn}
	h.handle = l.handlers.add(h)
	return h.handle, nil
}

// callbackCode is what a function of the application's returned. Its caller returns the same.
type callbackCode int

func (c callbackCode) Error() string {
	return fmt.Sprintf("a callback returned the error code %d", int(c))
}

func callbackError(code int) error {
	if code == MPI_SUCCESS {
		return nil
	}
	return callbackCode(code)
}

func (c *call) name() string {
	name := functionNames[c.function]
	if c.large && !strings.HasSuffix(name, "_c") {
		name += "_c"
	}
	return name
}

// code returns the error code of err, whose text names the C function and not the Go one.
func (c *call) code(err error) int {
	if code, ok := errors.AsType[callbackCode](err); ok {
		return int(code)
	}
	text := err.Error()
	if e, ok := errors.AsType[*mpi.Error](err); ok && e.Call != "" {
		text = strings.TrimPrefix(text, e.Call+": ")
	}
	class, known := errorClasses[mpierr.ClassOf(err)]
	if !known {
		class = MPI_ERR_OTHER
	}
	return c.codes.note(class, c.name()+": "+text)
}

// raise hands err to the error handler in charge, and returns its code.
func (c *call) raise(err error) int {
	code := c.code(err)
	switch {
	case strings.HasPrefix(c.name(), "MPI_T_"): // the tool interface has no handlers
		return MPI_ERR_UNSUPPORTED_OPERATION
	case strings.HasPrefix(c.name(), "MPI_File_"): // not fatal by default, and seldom checked
		fmt.Fprintln(os.Stderr, "ompi-go:", c.codes.text(code))
	case c.on != nil:
		c.invoke(c.on, code)
	case c.self.handler.Load().handle != MPI_ERRORS_ARE_FATAL:
		c.invoke(&c.self.object, code)
	default: // where programs written before MPI 4.0 expect it
		c.invoke(&c.world.object, code)
	}
	return code
}

func (c *call) invoke(on *object, code int) {
	switch h := on.handler.Load(); {
	case h.fn != 0:
		c.host.HandleError(h.fn, int32(on.handle), code)
	case h.handle != MPI_ERRORS_RETURN:
		class, err := c.codes.class(code)
		if err != nil || class == MPI_SUCCESS || class > classMask {
			class = MPI_ERR_OTHER
		}
		text := c.codes.text(code)
		if !strings.HasPrefix(text, "MPI") {
			text = fmt.Sprintf("%s: error code %d: %s", c.name(), code, text)
		}
		c.end(class, errors.New(text))
	}
}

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
	return 0, mpierr.New(mpi.ErrArg, "%d is no error code", code)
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
		if value == code&classMask {
			return class.Error()
		}
	}
	return fmt.Sprint("error code ", code)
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
		return 0, mpierr.New(mpi.ErrArg, "%d is no error class", class)
	}
	return e.add(class), nil
}

func (e *errorCodes) change(code int, how func(*addedCode)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.added[code] == nil {
		return mpierr.New(mpi.ErrArg, "%d is no error code that the program has added", code)
	}
	how(e.added[code])
	return nil
}

func (e *errorCodes) describe(code int, text string) error {
	return e.change(code, func(added *addedCode) { added.text = text })
}

func (e *errorCodes) remove(code int) error {
	return e.change(code, func(*addedCode) { delete(e.added, code) })
}
