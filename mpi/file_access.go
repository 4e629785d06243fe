package mpi

import (
	"io"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/mpierr"
)

// The calls that read and write come in three families, by where they start: at a position
// in the view (At), at the rank's own pointer, or at the pointer that all ranks share (Shared
// and Ordered). A pointer moves by all that is asked for, when the call starts.
//
// Those that end in All or Ordered are collective. They let ranks whose pieces interleave join
// them into long runs, which is many times as fast. Those that begin with I do not block,
// and their buffer must be left alone until the request is complete.
//
// The Status has the Bytes that were moved. A read moves fewer only at the end of the
// file, which is no error, and leaves the rest of the buffer alone.

// ReadAt fills buf from the file at a position in the view.
func (f *File) ReadAt(buf Buffer, position int) (Status, error) {
	return f.access(fileRequest("ReadAt", fileio.Explicit, buf, position))
}

// IreadAt starts a ReadAt.
func (f *File) IreadAt(buf Buffer, position int) Request {
	return f.start(fileRequest("IreadAt", fileio.Explicit, buf, position))
}

// WriteAt writes buf at a position in the view.
func (f *File) WriteAt(buf Buffer, position int) (Status, error) {
	return f.access(fileRequest("WriteAt", fileio.Explicit|fileio.Write, buf, position))
}

// IwriteAt starts a WriteAt.
func (f *File) IwriteAt(buf Buffer, position int) Request {
	return f.start(fileRequest("IwriteAt", fileio.Explicit|fileio.Write, buf, position))
}

// ReadAtAll is a collective ReadAt.
func (f *File) ReadAtAll(buf Buffer, position int) (Status, error) {
	return f.access(fileRequest("ReadAtAll", fileio.Explicit|fileio.Collective, buf, position))
}

// IreadAtAll starts a ReadAtAll.
func (f *File) IreadAtAll(buf Buffer, position int) Request {
	return f.start(fileRequest("IreadAtAll", fileio.Explicit|fileio.Collective, buf, position))
}

// WriteAtAll is a collective WriteAt.
func (f *File) WriteAtAll(buf Buffer, position int) (Status, error) {
	return f.access(fileRequest("WriteAtAll", fileio.Explicit|fileio.Collective|fileio.Write, buf, position))
}

// IwriteAtAll starts a WriteAtAll.
func (f *File) IwriteAtAll(buf Buffer, position int) Request {
	return f.start(fileRequest("IwriteAtAll", fileio.Explicit|fileio.Collective|fileio.Write, buf, position))
}

// Read fills buf from the file at this rank's pointer.
func (f *File) Read(buf Buffer) (Status, error) {
	return f.access(fileRequest("Read", fileio.Individual, buf, 0))
}

// Iread starts a Read.
func (f *File) Iread(buf Buffer) Request {
	return f.start(fileRequest("Iread", fileio.Individual, buf, 0))
}

// Write writes buf at this rank's pointer.
func (f *File) Write(buf Buffer) (Status, error) {
	return f.access(fileRequest("Write", fileio.Individual|fileio.Write, buf, 0))
}

// Iwrite starts a Write.
func (f *File) Iwrite(buf Buffer) Request {
	return f.start(fileRequest("Iwrite", fileio.Individual|fileio.Write, buf, 0))
}

// ReadAll is a collective Read.
func (f *File) ReadAll(buf Buffer) (Status, error) {
	return f.access(fileRequest("ReadAll", fileio.Individual|fileio.Collective, buf, 0))
}

// IreadAll starts a ReadAll.
func (f *File) IreadAll(buf Buffer) Request {
	return f.start(fileRequest("IreadAll", fileio.Individual|fileio.Collective, buf, 0))
}

// WriteAll is a collective Write.
func (f *File) WriteAll(buf Buffer) (Status, error) {
	return f.access(fileRequest("WriteAll", fileio.Individual|fileio.Collective|fileio.Write, buf, 0))
}

// IwriteAll starts a WriteAll.
func (f *File) IwriteAll(buf Buffer) Request {
	return f.start(fileRequest("IwriteAll", fileio.Individual|fileio.Collective|fileio.Write, buf, 0))
}

// ReadShared fills buf from the file at the shared pointer, for which all ranks need the same view.
func (f *File) ReadShared(buf Buffer) (Status, error) {
	return f.access(fileRequest("ReadShared", fileio.Shared, buf, 0))
}

// IreadShared starts a ReadShared.
func (f *File) IreadShared(buf Buffer) Request {
	return f.start(fileRequest("IreadShared", fileio.Shared, buf, 0))
}

// WriteShared writes buf at the shared pointer, for which all ranks need the same view.
func (f *File) WriteShared(buf Buffer) (Status, error) {
	return f.access(fileRequest("WriteShared", fileio.Shared|fileio.Write, buf, 0))
}

// IwriteShared starts a WriteShared.
func (f *File) IwriteShared(buf Buffer) Request {
	return f.start(fileRequest("IwriteShared", fileio.Shared|fileio.Write, buf, 0))
}

// ReadOrdered is a collective ReadShared, in the order of the ranks.
func (f *File) ReadOrdered(buf Buffer) (Status, error) {
	return f.access(fileRequest("ReadOrdered", fileio.Shared|fileio.Collective, buf, 0))
}

// IreadOrdered starts a ReadOrdered.
func (f *File) IreadOrdered(buf Buffer) Request {
	return f.start(fileRequest("IreadOrdered", fileio.Shared|fileio.Collective, buf, 0))
}

// WriteOrdered is a collective WriteShared, in the order of the ranks.
func (f *File) WriteOrdered(buf Buffer) (Status, error) {
	return f.access(fileRequest("WriteOrdered", fileio.Shared|fileio.Collective|fileio.Write, buf, 0))
}

// IwriteOrdered starts a WriteOrdered.
func (f *File) IwriteOrdered(buf Buffer) Request {
	return f.start(fileRequest("IwriteOrdered", fileio.Shared|fileio.Collective|fileio.Write, buf, 0))
}

func fileRequest(call string, kind fileio.Kind, buf Buffer, position int) fileio.Request {
	r := fileio.Request{Call: call, Kind: kind, Position: position, Err: buf.check()}
	if r.Err == nil && buf.typ != nil {
		r.Items = fileio.Items{Data: buf.data(), Count: buf.count, Type: goType(buf.typ)}
	}
	return r
}

func (f *File) access(r fileio.Request) (Status, error) {
	if rec := f.recorder(); rec != nil {
		defer rec.Leave(rec.Enter(r.Items.Data.Len()))
	}
	if f.isNil() {
		return emptyStatus, mpierr.In("File."+r.Call, errNilFile)
	}
	if r.Kind&fileio.Collective != 0 {
		f.drain(&f.collectives)
	}
	if f.comm.session.checker != nil {
		f.check(&r, (*checkedCall).release)
	}
	n, err := f.file.Begin(r).Run()
	if err != nil {
		err = f.comm.report("File."+r.Call, err)
	}
	return movedStatus(n), err
}

// check claims the buffer of r and passes that on under the lock, or else gives r the fault.
func (f *File) check(r *fileio.Request, take func(*checkedCall)) {
	s := f.comm.session
	if r.Err != nil || !s.checker.Buffers {
		return
	}
	read, written := datatype.Data{}, r.Items.Data
	if r.Kind&fileio.Write != 0 {
		read, written = written, read
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	var checked *checkedCall
	checked, r.Err = s.claim(s.checker.Here(), read, written)
	take(checked)
}

func movedStatus(bytes int) Status { return Status{Source: AnySource, Tag: AnyTag, Bytes: bytes} }

// fileQueue runs nonblocking calls one after the other, each on a goroutine. The instance's lock guards it.
type fileQueue struct {
	last Request
	done chan struct{} // closed when that has run
}

func (f *File) start(r fileio.Request) Request {
	if rec := f.recorder(); rec != nil {
		defer rec.Leave(rec.Enter(r.Items.Data.Len()))
	}
	if f.isNil() {
		return (*Comm)(nil).finished("File."+r.Call, errNilFile)
	}
	var checked *checkedCall
	if f.comm.session.checker != nil {
		f.check(&r, func(c *checkedCall) { checked = c })
	}
	s, q, access := f.comm.session, &f.independents, f.file.Begin(r)
	if r.Kind&fileio.Collective != 0 {
		q = &f.collectives
	}
	s.engine.Lock()
	o, request := s.begin("File." + r.Call)
	checked.attach(o)
	finish := func(n int, err error) {
		s.engine.Lock()
		defer s.engine.Unlock()
		if request.pending() {
			if checked != nil {
				err = o.endCheck(err)
			}
			o.finish(movedStatus(n), err)
		}
	}
	if access.CallsProgram() {
		s.engine.Unlock()
		finish(access.RunAlone())
		return request
	}
	earlier, done := q.done, make(chan struct{})
	q.last, q.done = request, done
	s.engine.Unlock()
	go func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		finish(access.Run())
	}()
	return request
}

// drain waits for the calls of a queue, and leaves their errors to those who have their requests.
func (f *File) drain(q *fileQueue) {
	s := f.comm.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if q.last.pending() {
		s.wait(q.last)
	}
}

// FileBytes is a file as plain bytes, whatever its view. Its calls are independent.
type FileBytes interface {
	io.ReaderAt
	io.WriterAt
}

// Bytes returns f for use with package io, as by io.NewSectionReader and io.NewOffsetWriter.
func (f *File) Bytes() FileBytes { return fileBytes{f} }

type fileBytes struct{ file *File }

func (b fileBytes) ReadAt(p []byte, offset int64) (int, error) {
	status, err := b.file.access(fileRequest("ReadAt", fileio.Raw, Slice(p), int(offset)))
	if err == nil && status.Bytes < len(p) {
		err = io.EOF
	}
	return status.Bytes, err
}

func (b fileBytes) WriteAt(p []byte, offset int64) (int, error) {
	status, err := b.file.access(fileRequest("WriteAt", fileio.Raw|fileio.Write, Slice(p), int(offset)))
	return status.Bytes, err
}
