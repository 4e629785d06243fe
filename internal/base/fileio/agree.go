package fileio

import (
	"cmp"
	"errors"
	"hash/fnv"
	"strings"
	"syscall"

	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// Comm is a file's own communicator.
type Comm interface {
	io.Comm
	Bcast(values []int, root int) error
	BcastText(text string, root int) (string, error)

	// Scan returns the sum of the values of the ranks up to this one.
	Scan(value int) (int, error)
}

var classes = map[syscall.Errno]mpierr.Class{
	syscall.ENOENT: mpierr.NoSuchFile, syscall.EEXIST: mpierr.FileExists,
	syscall.EACCES: mpierr.Access, syscall.EPERM: mpierr.Access, syscall.EROFS: mpierr.ReadOnly,
	syscall.ENOSPC: mpierr.NoSpace, syscall.EDQUOT: mpierr.Quota,
	syscall.EBUSY: mpierr.FileInUse, syscall.ETXTBSY: mpierr.FileInUse, syscall.EFAULT: mpierr.Buffer,
	syscall.ENAMETOOLONG: mpierr.BadFile, syscall.ENOTDIR: mpierr.BadFile, syscall.EISDIR: mpierr.BadFile, syscall.ELOOP: mpierr.BadFile,
}

// classify gives a module's error a class, unless it has one.
func classify(err error) error {
	if _, has := errors.AsType[*mpierr.Error](err); has || err == nil {
		return err
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return mpierr.New(cmp.Or(classes[errno], mpierr.IO), "%w", err)
}

// agree returns an error on all ranks if any has one. Otherwise it leaves the ranks' highest in each of the values.
func (f *File) agree(failure error, values ...*int) error {
	failure = classify(failure)
	all := make([]int, 1, 1+len(values))
	if failure != nil {
		all[0] = f.Size() - f.Rank()
	}
	for _, v := range values {
		all = append(all, *v)
	}
	if err := f.Allreduce(all, op.Max); err != nil {
		return cmp.Or(failure, err)
	}
	if all[0] != 0 {
		return f.share(failure, f.Size()-all[0])
	}
	for i, v := range values {
		*v = all[1+i]
	}
	return nil
}

// same is for agree, to find out whether all ranks have the same value.
type same struct{ highest, negatedLowest int }

func sameAs(value int) *same { return &same{value, -value} }

func sameText(text string) *same {
	h := fnv.New32a()
	h.Write([]byte(text))
	return sameAs(int(h.Sum32()))
}

func (s *same) check(what string) error {
	if s.highest != -s.negatedLowest {
		return mpierr.New(mpierr.NotSame, "the ranks must all give the same %s", what)
	}
	return nil
}

// agreeOn is agree for an argument that all ranks must give alike.
func (f *File) agreeOn(failure error, value int, what string) error {
	s := sameAs(value)
	if err := f.agree(failure, &s.highest, &s.negatedLowest); err != nil {
		return err
	}
	return s.check(what)
}

// share tells all ranks why one has failed. Those that have failed themselves keep their own errors.
func (f *File) share(failure error, culprit int) error {
	errno, _ := errors.AsType[syscall.Errno](failure)
	numbers, text := []int{int(mpierr.ClassOf(failure)), int(errno)}, ""
	if failure != nil {
		text = failure.Error()
	}
	err := f.Bcast(numbers, culprit)
	if err == nil {
		text, err = f.BcastText(text, culprit)
	}
	if failure != nil || err != nil {
		return cmp.Or(failure, err)
	}
	class := mpierr.Class(numbers[0])
	return mpierr.New(class, "on rank %d: %w", culprit, remoteError{strings.TrimPrefix(text, class.Error()+": "), syscall.Errno(numbers[1])})
}

// remoteError is the error of another rank.
type remoteError struct {
	text  string
	errno syscall.Errno // or 0
}

func (e remoteError) Error() string { return e.text }

func (e remoteError) Unwrap() error {
	if e.errno == 0 {
		return nil
	}
	return e.errno
}
