package mpi

import (
	"cmp"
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
	claimed, status, err := c.Mprobe(ctx, source, tag)
	if err != nil || source == ProcNull {
		return v, status, c.report("RecvValue", err)
	}
	if status.Bytes > maxValueBytes {
		_, _ = claimed.recv(Buffer{}, inner).Wait()
		return v, status, c.report("RecvValue", mpierr.New(ErrType, "from rank %d: %w", status.Source, values.ErrMalformed))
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

// notice goes ahead of a value in a collective. A rank that could not encode its
// value sends a fault and no bytes, so that the others fail instead of waiting.
type notice struct {
	Mark, Bytes, Fault int
}

// noticeMark tells a notice from the data of some other collective.
const noticeMark = 0x76616c7565

func announce(bytes int, fault error) notice { return notice{noticeMark, bytes, faultCode(fault)} }

// size returns how many bytes follow n, and why they are no value.
func (n notice) size(source int) (int, error) {
	switch {
	case n.Mark != noticeMark || n.Bytes < 0 || n.Bytes > maxValueBytes:
		return 0, mpierr.New(ErrType, "from rank %d: %w", source, values.ErrMalformed)
	case n.Fault != 0:
		return n.Bytes, faultOf(n.Fault, source)
	}
	return n.Bytes, nil
}

// roles says whether the caller is the root of a collective, and whether it is
// one of the ranks that the root serves.
func (c *Comm) roles(root int) (isRoot, served bool, err error) {
	var a arguments
	role := a.beginRooted(c, 0, root)
	return role == localRoot || role == remoteRoot, role == localRoot || role == leaf, a.refusal
}

// BcastValue returns the root's v on every rank. Values are as for SendValue.
func BcastValue[T any](c *Comm, v T, root int) (T, error) {
	defer c.occupy().vacate()
	got, err := bcastValue(c, v, root)
	return got, c.report("BcastValue", err)
}

func bcastValue[T any](c *Comm, v T, root int) (got T, _ error) {
	isRoot, served, err := c.roles(root)
	if err != nil {
		return got, err
	}
	var (
		message []byte
		fault   error
	)
	if isRoot {
		message, fault = encode(c, nil, &v)
		fault = c.blame(fault)
	}
	n := announce(len(message), fault)
	err = c.step(new(arguments).bcast(c, Ptr(&n), root))
	if !isRoot {
		var size int
		size, fault = n.size(root)
		message = make([]byte, size)
	}
	switch err = cmp.Or(fault, err, c.step(new(arguments).bcast(c, Slice(message), root))); {
	case err != nil:
		return got, err
	case isRoot || !served:
		return v, nil
	}
	return decode[T](c, message, root)
}

// GatherValue returns every rank's v to the root, in rank order, and nil to the others.
func GatherValue[T any](c *Comm, v T, root int) ([]T, error) {
	defer c.occupy().vacate()
	isRoot, served, err := c.roles(root)
	if err != nil {
		return nil, c.report("GatherValue", err)
	}
	all, err := gatherValue(c, &v, served, isRoot,
		func(send, recv Buffer) error { return c.step(new(arguments).gather(c, send, recv, root)) },
		func(send, recv Buffer, counts []int) error {
			return c.step(new(arguments).gatherv(c, send, recv, counts, nil, root))
		})
	return all, c.report("GatherValue", err)
}

// AllgatherValue returns every rank's v to every rank, in rank order.
func AllgatherValue[T any](c *Comm, v T) ([]T, error) {
	defer c.occupy().vacate()
	if c == nil {
		return nil, mpierr.In("AllgatherValue", errNilComm)
	}
	all, err := gatherValue(c, &v, true, true,
		func(send, recv Buffer) error { return c.step(new(arguments).allgather(c, send, recv)) },
		func(send, recv Buffer, counts []int) error {
			return c.step(new(arguments).allgatherv(c, send, recv, counts, nil))
		})
	return all, c.report("AllgatherValue", err)
}

func gatherValue[T any](c *Comm, v *T, gives, takes bool,
	gather func(send, recv Buffer) error, gatherv func(send, recv Buffer, counts []int) error,
) ([]T, error) {
	var (
		own     []byte
		fault   error
		notices []notice
	)
	if gives {
		own, fault = encode(c, nil, v)
		fault = c.blame(fault)
	}
	if takes {
		notices = make([]notice, c.peers.Len())
	}
	n := announce(len(own), fault)
	err := cmp.Or(fault, gather(Ptr(&n), Slice(notices)))
	counts, total := make([]int, len(notices)), 0
	for rank, n := range notices {
		counts[rank], fault = n.size(rank)
		total, err = total+counts[rank], cmp.Or(err, fault)
	}
	messages := make([]byte, total)
	if err = cmp.Or(err, gatherv(Slice(own), Slice(messages), counts)); err != nil || !takes {
		return nil, err
	}
	all := make([]T, len(counts))
	for rank, count := range counts {
		if all[rank], err = decode[T](c, messages[:count], rank); err != nil {
			return nil, err
		}
		messages = messages[count:]
	}
	return all, nil
}

// ScatterValue returns the root's vs[i] to rank i. Only the root uses vs, which
// has one value for each rank.
func ScatterValue[T any](c *Comm, vs []T, root int) (T, error) {
	defer c.occupy().vacate()
	got, err := scatterValue(c, vs, root)
	return got, c.report("ScatterValue", err)
}

func scatterValue[T any](c *Comm, vs []T, root int) (got T, _ error) {
	isRoot, served, err := c.roles(root)
	if err != nil {
		return got, err
	}
	var (
		messages []byte
		counts   []int
		notices  []notice
		fault    error
	)
	if isRoot {
		messages, counts, fault = encodeEach(c, vs)
		fault = c.blame(fault)
		for _, count := range counts {
			notices = append(notices, announce(count, fault))
		}
	}
	n := announce(0, nil)
	err = cmp.Or(fault, c.step(new(arguments).scatter(c, Slice(notices), Ptr(&n), root)))
	size, fault := n.size(root)
	own := make([]byte, size)
	err = cmp.Or(err, fault, c.step(new(arguments).scatterv(c, Slice(messages), counts, nil, Slice(own), root)))
	if err != nil || !served {
		return got, err
	}
	return decode[T](c, own, root)
}

// encodeEach returns a message for each of c's peers, side by side. If it fails, all are empty.
func encodeEach[T any](c *Comm, vs []T) (messages []byte, counts []int, err error) {
	counts = make([]int, c.peers.Len())
	if len(vs) != len(counts) {
		return nil, counts, mpierr.New(ErrCount, "there are %d values for %d ranks", len(vs), len(counts))
	}
	for rank := range vs {
		start := len(messages)
		if messages, err = encode(c, messages, &vs[rank]); err != nil {
			return nil, make([]int, len(counts)), err
		}
		counts[rank] = len(messages) - start
	}
	return messages, counts, nil
}
