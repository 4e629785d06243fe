package cmpi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type handlerObject struct {
	handle   handle
	callback // with no fn if it is predefined
}

func (h *handlerObject) returns() bool {
	return h.handle == MPI_ERRORS_RETURN || h.handle == throwingHandler
}

func (c *call) handler(w Word) *handlerObject { return lookup(c, &c.handlers, w) }

// newHandler makes one that lasts: objects may hand its handle out long after MPI_Errhandler_free.
func (l *Library) newHandler(fn callback) (handle, error) {
	if fn.fn == 0 {
		return 0, errNull
	}
	h := &handlerObject{callback: fn}
	h.handle = l.handlers.add(h)
	return h.handle, nil
}

func (l *Library) setHandler(comm *commObject, h *handlerObject) {
	if comm.handler.Store(h); comm == l.world {
		l.facts.errorsReturn.Store(int32(flag(h.returns())))
	}
}

// Raised is a call of an error handler. C makes it when Go has returned, since the handler may throw.
type Raised struct {
	fn, extra, object Word // the last is a handle, which for a file is as wide as a pointer
	style             style
	kind, code        int32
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
	if strings.HasPrefix(c.name(), "MPI_T_") { // the tool interface has no handlers
		code, _ := errors.AsType[toolError](err)
		return int(cmp.Or(code, MPI_T_ERR_INVALID))
	}
	c.tools.deliverEvents()
	code := c.code(err)
	switch {
	case c.concernsFiles():
		c.raiseOnFile(err, code)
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
		*c.raised = Raised{h.fn, h.extra, Word(int32(on.handle)), h.style, cxxKinds[on.kind], int32(code)}
	case !h.returns():
		class, err := c.codes.class(code)
		if err != nil || class == MPI_SUCCESS || class > classMask {
			class = MPI_ERR_OTHER
		}
		text := c.codes.text(code)
		if !strings.HasPrefix(text, "MPI") {
			text = fmt.Sprintf("%s: error code %d: %s", c.name(), asGiven(code), text)
		}
		c.end(c.theirClass(class), errors.New(text))
	}
}
