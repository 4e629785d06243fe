package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/mpierr"
)

// BcastValue returns the root's v on every rank. Values are as for SendValue.
func BcastValue[T any](c *Comm, v T, root int) (T, error) {
	err := c.runValues("BcastValue", bcastValue(c, &v, root))
	return zeroIf(err, v), err
}

// GatherValue returns every rank's v to the root, in rank order, and nil to the others.
func GatherValue[T any](c *Comm, v T, root int) (all []T, _ error) {
	err := c.runValues("GatherValue", gatherValue(c, v, &all, root))
	return all, err
}

// AllgatherValue returns every rank's v to every rank, in rank order.
func AllgatherValue[T any](c *Comm, v T) (all []T, _ error) {
	err := c.runValues("AllgatherValue", allgatherValue(c, v, &all))
	return all, err
}

// ScatterValue returns the root's vs[i] to rank i. Only the root uses vs, which
// has one value for each rank.
func ScatterValue[T any](c *Comm, vs []T, root int) (got T, _ error) {
	err := c.runValues("ScatterValue", scatterValue(c, vs, &got, root))
	return got, err
}

// AlltoallValue sends vs[i] to rank i, and returns what each rank has sent to this one, in rank order.
func AlltoallValue[T any](c *Comm, vs []T) (all []T, _ error) {
	err := c.runValues("AlltoallValue", alltoallValue(c, vs, &all))
	return all, err
}

func zeroIf[T any](err error, v T) (zero T) {
	if err != nil {
		return zero
	}
	return v
}

// valueExchange is a collective on values. It has two steps: the headers, and then the
// messages whose sizes they give. A rank takes both whatever has failed, so that none waits for it.
type valueExchange struct {
	comm *Comm
	err  error // the first

	sendHeaders, recvHeaders []valueHeader
	send, recv               []byte // messages, side by side
	sendCounts, recvCounts   []int
	root                     int // where the one header comes from, or else 0

	headers  *arguments
	messages func() *arguments
	store    func() error // decodes; nil on a rank that takes nothing
}

// refused returns an exchange in which the rank cannot even play its part.
func refused(err error) *valueExchange { return &valueExchange{headers: &arguments{refusal: err}} }

func (c *Comm) runValues(call string, x *valueExchange) error {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(profile.OfCollective))
	}
	defer c.beginSteps().endSteps()
	return c.report(call, c.stepValues(x))
}

// stepValues is runValues for a part of a call, between beginSteps and endSteps.
func (c *Comm) stepValues(x *valueExchange) error {
	if x.headers.refusal != nil {
		return x.headers.refusal
	}
	x.readHeaders(c.step(x.headers))
	return x.finish(c.step(x.messages()))
}

// readHeaders is given the error of the first step.
func (x *valueExchange) readHeaders(err error) {
	x.err, x.recvCounts = cmp.Or(x.err, err), make([]int, len(x.recvHeaders))
	total := 0
	for i, h := range x.recvHeaders {
		x.recvCounts[i], err = h.size(x.root + i)
		total, x.err = total+x.recvCounts[i], cmp.Or(x.err, err)
	}
	x.recv = make([]byte, total)
}

// finish is given the error of the second step.
func (x *valueExchange) finish(err error) error {
	if err = cmp.Or(x.err, err); err != nil || x.store == nil {
		return err
	}
	return x.store()
}

// give encodes vs as the rank's n messages. If that fails, all are empty.
func give[T any](x *valueExchange, n int, vs ...T) {
	var fault error
	if len(vs) != n {
		fault = mpierr.New(ErrCount, "there are %d values for %d ranks", len(vs), n)
	}
	x.sendCounts = make([]int, n)
	for i := 0; i < n && fault == nil; i++ {
		start := len(x.send)
		x.send, fault = encode(x.comm, x.send, &vs[i])
		x.sendCounts[i] = len(x.send) - start
	}
	if fault != nil {
		x.send, x.err = nil, x.comm.blame(fault)
		clear(x.sendCounts)
	}
	for _, count := range x.sendCounts {
		x.sendHeaders = append(x.sendHeaders, headerOf(count, x.err))
	}
}

// takeOne expects the root's message for *to.
func takeOne[T any](x *valueExchange, to *T, root int) {
	x.recvHeaders, x.root = []valueHeader{headerOf(0, nil)}, root
	x.store = func() error { return decodeInto(x.comm, to, x.recv, root) }
}

// takeAll expects a message from each of the communicator's peers.
func takeAll[T any](x *valueExchange, to *[]T) {
	x.recvHeaders = make([]valueHeader, x.comm.peers.Len())
	x.store = func() error {
		if to == nil {
			return errNilResult
		}
		all, messages := make([]T, len(x.recvCounts)), x.recv
		for rank, count := range x.recvCounts {
			if err := decodeInto(x.comm, &all[rank], messages[:count], rank); err != nil {
				return err
			}
			messages = messages[count:]
		}
		*to = all
		return nil
	}
}

var errNilResult = mpierr.New(ErrBuffer, "the pointer to the value is nil")

// decodeInto leaves *to alone if it fails.
func decodeInto[T any](c *Comm, to *T, message []byte, source int) error {
	if to == nil {
		return errNilResult
	}
	v, err := decode[T](c, message, source)
	if err == nil {
		*to = v
	}
	return err
}

func bcastValue[T any](c *Comm, v *T, root int) *valueExchange {
	isRoot, served, err := c.roles(root)
	if err != nil {
		return refused(err)
	}
	x := &valueExchange{comm: c}
	headers, message := &x.recvHeaders, &x.recv
	switch {
	case isRoot && v == nil:
		x.err = c.blame(errNilResult)
		x.sendHeaders = []valueHeader{headerOf(0, x.err)}
	case isRoot:
		give(x, 1, *v)
	case served:
		takeOne(x, v, root)
	}
	if isRoot {
		headers, message = &x.sendHeaders, &x.send
	}
	x.headers = new(arguments).bcast(c, Slice(*headers), root)
	x.messages = func() *arguments { return new(arguments).bcast(c, Slice(*message), root) }
	return x
}

func gatherValue[T any](c *Comm, v T, all *[]T, root int) *valueExchange {
	isRoot, served, err := c.roles(root)
	if err != nil {
		return refused(err)
	}
	x := &valueExchange{comm: c}
	if served {
		give(x, 1, v)
	}
	if isRoot {
		takeAll(x, all)
	}
	x.headers = new(arguments).gather(c, Slice(x.sendHeaders), Slice(x.recvHeaders), root)
	x.messages = func() *arguments {
		return new(arguments).gatherv(c, Slice(x.send), Slice(x.recv), x.recvCounts, nil, root)
	}
	return x
}

func allgatherValue[T any](c *Comm, v T, all *[]T) *valueExchange {
	if c == nil {
		return refused(errNilComm)
	}
	x := &valueExchange{comm: c}
	give(x, 1, v)
	takeAll(x, all)
	x.headers = new(arguments).allgather(c, Slice(x.sendHeaders), Slice(x.recvHeaders))
	x.messages = func() *arguments {
		return new(arguments).allgatherv(c, Slice(x.send), Slice(x.recv), x.recvCounts, nil)
	}
	return x
}

func scatterValue[T any](c *Comm, vs []T, got *T, root int) *valueExchange {
	isRoot, served, err := c.roles(root)
	if err != nil {
		return refused(err)
	}
	x := &valueExchange{comm: c}
	if isRoot {
		give(x, c.peers.Len(), vs...)
	}
	if served {
		takeOne(x, got, root)
	}
	x.headers = new(arguments).scatter(c, Slice(x.sendHeaders), Slice(x.recvHeaders), root)
	x.messages = func() *arguments {
		return new(arguments).scatterv(c, Slice(x.send), x.sendCounts, nil, Slice(x.recv), root)
	}
	return x
}

func alltoallValue[T any](c *Comm, vs []T, all *[]T) *valueExchange {
	if c == nil {
		return refused(errNilComm)
	}
	x := &valueExchange{comm: c}
	give(x, c.peers.Len(), vs...)
	takeAll(x, all)
	x.headers = new(arguments).alltoall(c, Slice(x.sendHeaders), Slice(x.recvHeaders))
	x.messages = func() *arguments {
		return new(arguments).alltoallv(c, Slice(x.send), x.sendCounts, nil, Slice(x.recv), x.recvCounts, nil)
	}
	return x
}

// valueHeader goes ahead of a value in a collective. A rank that could not encode its
// value sends a fault and no bytes, so that the others fail instead of waiting.
type valueHeader struct {
	Mark, Bytes, Fault int
}

// headerMark tells a header from the data of some other collective.
const headerMark = 0x76616c7565

func headerOf(bytes int, fault error) valueHeader {
	return valueHeader{headerMark, bytes, faultCode(fault)}
}

// size returns how many bytes follow h, and why they are no value.
func (h valueHeader) size(source int) (int, error) {
	switch {
	case h.Mark != headerMark || h.Bytes < 0 || h.Bytes > maxValueBytes:
		return 0, noValueFrom(source)
	case h.Fault != 0:
		return h.Bytes, faultOf(h.Fault, source)
	}
	return h.Bytes, nil
}

// roles says whether the caller is the root of a collective, and whether it is
// one of the ranks that the root serves.
func (c *Comm) roles(root int) (isRoot, served bool, err error) {
	var a arguments
	role := a.beginRooted(c, 0, root)
	return role == localRoot || role == remoteRoot, role == localRoot || role == leaf, a.refusal
}
