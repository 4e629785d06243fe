package disk

import (
	"bytes"
	"errors"
	stdio "io"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
)

const (
	// sieveGap is about as many bytes as can be copied in the time of a system call.
	sieveGap = 8 << 10

	// maxTransfer keeps a long access from looking like a hang.
	maxTransfer = 64 << 20
)

// Read implements io.Module.
func (f *File) Read(a io.Access) (n int, err error) {
	err = f.holding(f.atomic, shared, a, func() error {
		for n < a.Len() {
			part, sieved := next(a.Slice(n, a.Len()), f.readSize, f.sieveReads)
			got, err := f.readPart(part, sieved)
			if n += got; err != nil || got < part.Len() {
				return err
			}
		}
		return nil
	})
	return n, err
}

// Write implements io.Module.
func (f *File) Write(a io.Access) error {
	if lo, hi := a.Span(); hi-lo > a.Len() && f.sieveWrites != io.Disable && f.readable {
		if err := f.beginSieving(); err != nil {
			return err
		}
	}
	return f.holding(f.atomic, exclusive, a, func() error {
		for done := 0; done < a.Len(); {
			part, sieved := next(a.Slice(done, a.Len()), f.writeSize, f.sieveWrites)
			err := f.holding(f.locksParts(), exclusive, part, func() error { return f.writePart(part, sieved && f.readable) })
			if done += part.Len(); err != nil {
				return err
			}
		}
		return nil
	})
}

// next returns the start of an access that is to be moved in one go, and whether by sieving.
func next(a io.Access, size int, sieve io.Switch) (part io.Access, sieved bool) {
	lo, hi := a.Span()
	if hi-lo == a.Len() {
		return a.Slice(0, maxTransfer), false
	}
	part = a.Within(lo, lo+size)
	if _, hi = part.Span(); sieve == io.Disable || hi-lo == part.Len() {
		return part, false
	}
	gaps, runs := hi-lo-part.Len(), 0
	for s := range part.Strides(0) {
		if runs += s.Count; (runs-1)*sieveGap >= gaps {
			return part, true
		}
	}
	return part, sieve == io.Enable
}

func (f *File) readPart(a io.Access, sieved bool) (n int, _ error) {
	if !sieved {
		for offset, data := range a.Runs {
			got, err := f.readRun(offset, data)
			if n += got; err != nil || got < data.Len() {
				return n, err
			}
		}
		return n, nil
	}
	lo, hi := a.Span()
	image := f.buffer(hi - lo)
	defer f.driver.buffers.Put(image)
	got, err := f.readAt(*image, lo)
	a = a.Within(lo, lo+got)
	a.Extract(*image, lo)
	return a.Len(), err
}

func (f *File) writePart(a io.Access, sieved bool) error {
	lo, hi := a.Span()
	if hi-lo == a.Len() {
		return f.writeRun(lo, a.Data)
	}
	if !sieved {
		for offset, data := range a.Runs {
			if err := f.writeRun(offset, data); err != nil {
				return err
			}
		}
		return nil
	}
	image := f.buffer(hi - lo)
	defer f.driver.buffers.Put(image)
	if err := f.ReadPadded(*image, lo); err != nil {
		return err
	}
	a.Insert(*image, lo)
	return f.writeAt(*image, lo)
}

// Patch writes those bytes of an image that are 0xff in the mask. The others are 0 there.
func (f *File) Patch(image, mask []byte, offset int) error {
	first, last := bytes.IndexByte(mask, 0xff), bytes.LastIndexByte(mask, 0xff)
	if first < 0 {
		return nil
	}
	image, mask, offset = image[first:last+1], mask[first:last+1], offset+first
	sieved := f.locksParts() && f.readable
	if sieved {
		if err := f.beginSieving(); err != nil {
			return err
		}
	}
	return f.holding(f.locksParts(), exclusive, io.Contiguous(offset, datatype.Bytes(image)), func() error {
		if !sieved {
			return eachRun(mask, func(from, to int) error { return f.writeAt(image[from:to], offset+from) })
		}
		old := f.buffer(len(image))
		defer f.driver.buffers.Put(old)
		if err := f.ReadPadded(*old, offset); err != nil {
			return err
		}
		for i, b := range *old {
			image[i] = image[i]&mask[i] | b&^mask[i]
		}
		return f.writeAt(image, offset)
	})
}

// eachRun visits the runs of 0xff in a mask.
func eachRun(mask []byte, visit func(from, to int) error) error {
	for to := 0; ; {
		skipped := bytes.IndexByte(mask[to:], 0xff)
		if skipped < 0 {
			return nil
		}
		from := to + skipped
		to = len(mask)
		if n := bytes.IndexByte(mask[from:], 0); n >= 0 {
			to = from + n
		}
		if err := visit(from, to); err != nil {
			return err
		}
	}
}

func (f *File) readRun(offset int, data datatype.Data) (n int, _ error) {
	if memory, contiguous := data.Contiguous(); contiguous {
		return f.readAt(memory, offset)
	}
	stage := f.buffer(min(data.Len(), f.driver.sieveSize))
	defer f.driver.buffers.Put(stage)
	for n < data.Len() {
		part := (*stage)[:min(len(*stage), data.Len()-n)]
		got, err := f.readAt(part, offset+n)
		if n += data.Slice(n, n+got).Unpack(part); err != nil || got < len(part) {
			return n, err
		}
	}
	return n, nil
}

func (f *File) writeRun(offset int, data datatype.Data) error {
	if memory, contiguous := data.Contiguous(); contiguous {
		return f.writeAt(memory, offset)
	}
	stage := f.buffer(min(data.Len(), f.driver.sieveSize))
	defer f.driver.buffers.Put(stage)
	for done := 0; done < data.Len(); done += len(*stage) {
		if err := f.writeAt((*stage)[:data.Slice(done, data.Len()).Pack(*stage)], offset+done); err != nil {
			return err
		}
	}
	return nil
}

// ReadPadded fills p, with zeros for what lies past the end of the file.
func (f *File) ReadPadded(p []byte, offset int) error {
	n, err := f.readAt(p, offset)
	clear(p[n:])
	return err
}

// readAt and writeAt go on after a short transfer, as those of package os do.
func (f *File) readAt(p []byte, offset int) (int, error) {
	n, err := f.file.ReadAt(p, int64(offset))
	if f.host.Moved(); errors.Is(err, stdio.EOF) {
		return n, nil
	}
	return n, err
}

func (f *File) writeAt(p []byte, offset int) error {
	_, err := f.file.WriteAt(p, int64(offset))
	f.host.Moved()
	return err
}

// buffer returns n bytes, which should go back to the driver's buffers.
func (f *File) buffer(n int) *[]byte {
	b, _ := f.driver.buffers.Get().(*[]byte)
	if b == nil || cap(*b) < n {
		b = new(make([]byte, n, max(n, f.driver.sieveSize)))
	}
	*b = (*b)[:n]
	return b
}
