package mpi

import (
	"context"
	"reflect"

	"github.com/ompi-go/ompi-go/internal/values"
	"github.com/ompi-go/ompi-go/mpierr"
)

// maxValueBytes bounds the encoding of one value.
const maxValueBytes = 1 << 31

// SendValue sends any Go value, for RecvValue to receive as the same T. It is
// convenient rather than fast.
//
// The value arrives deeply equal, with its unexported fields, its nil and empty
// slices and maps, its shared pointers and its cycles; or the call fails with
// ErrType and sends nothing. It does so for a func, a channel, a file or a lock
// that is not zero, for a pointer into another part of the value, and for an
// interface that holds a type which RegisterValueType has not been given. A
// time.Time arrives without its monotonic reading.
func SendValue[T any](c *Comm, v T, dest, tag int) error {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if err := c.checkSend(Buffer{}, dest, tag); err != nil {
		return c.report("SendValue", err)
	}
	message, err := encode(c, nil, &v)
	if err == nil {
		err = c.Send(Slice(message), dest, tag)
	}
	return c.report("SendValue", err)
}

// RecvValue receives what SendValue has sent. Many goroutines may call it at once.
// A message of another type than T is consumed, and is ErrType with its Status.
// If ctx ends before a message comes, the error is that of Probe.
func RecvValue[T any](ctx context.Context, c *Comm, source, tag int) (v T, _ Status, _ error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	claimed, status, err := c.Mprobe(ctx, source, tag)
	if err != nil || source == ProcNull {
		return v, status, c.report("RecvValue", err)
	}
	if status.Bytes > maxValueBytes {
		_, _ = claimed.recv(Buffer{}, inner).Wait()
		return v, status, c.report("RecvValue", noValueFrom(status.Source))
	}
	message := make([]byte, status.Bytes)
	if _, err = claimed.Recv(Slice(message)); err == nil {
		v, err = decode[T](c, message, status.Source)
	}
	return v, status, c.report("RecvValue", err)
}

// RegisterValueType lets the interfaces in a value hold a T. Both the sender and the
// receiver must call it first. No call is needed for the predeclared types, time.Time
// and time.Duration, nor for slices and string-keyed maps of those and of any.
func RegisterValueType[T any](s *Session) error {
	if s == nil {
		return mpierr.In("RegisterValueType", errNilSession)
	}
	if err := s.codec.Register(reflect.TypeFor[T]()); err != nil {
		return s.report("RegisterValueType", mpierr.New(ErrType, "%w", err))
	}
	return nil
}

// encode appends the message of *v to dst, or nothing if it fails.
func encode[T any](c *Comm, dst []byte, v *T) ([]byte, error) {
	longer, err := values.Encode(&c.session.codec, dst, v)
	if err != nil {
		return dst, mpierr.New(ErrType, "%w", err)
	}
	if size := len(longer) - len(dst); size > maxValueBytes {
		return dst, mpierr.New(ErrType, "the value takes %d bytes, and the limit is %d; send its slices as Buffers", size, maxValueBytes)
	}
	return longer, nil
}

func decode[T any](c *Comm, message []byte, source int) (T, error) {
	v, err := values.Decode[T](&c.session.codec, message)
	if err != nil {
		return v, mpierr.New(ErrType, "from rank %d: %w", source, err)
	}
	return v, nil
}

func noValueFrom(source int) error {
	return mpierr.New(ErrType, "from rank %d: %w", source, values.ErrMalformed)
}
