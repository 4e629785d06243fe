// Package iotest checks an io component against the contract of package io.
//
//	func TestContract(t *testing.T) {
//		if err := iotest.Check(myio.Factory(), filepath.Join(t.TempDir(), "file")); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// Run it with the race detector, since a module is called by several goroutines.
package iotest

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/internal/testing/filemodel"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// Check runs an io component, with the given parameters, in small jobs inside this process,
// and returns what it does wrong. The name is that of a file which does not exist, and which
// the component serves. No parameter file or environment variable is read.
//
// On one, two and three nodes, it tries opening, sizes and deleting; seeded random views,
// hints and accesses against a plain model; independent writes that interleave; and atomic
// mode, unless the module refuses that.
//
// Check does not hang: it gives up when nothing has moved for the time of the
// setting iotest_patience, which is 20s by default.
func Check(factory framework.Factory, name string, settings ...params.Setting) error {
	k, err := kit.New(io.Framework.Name, factory, settings)
	if err != nil {
		return err
	}
	checks := []struct {
		name string
		body func(rank)
	}{{"opening and sizes", rank.life}, {"random accesses", rank.model}, {"interleaved writes", rank.interleave}, {"atomic mode", rank.atomic}}
	for nodes := 1; nodes <= kit.Ranks; nodes++ {
		for _, c := range checks {
			if k.Err() != nil { // the file may be in any state
				break
			}
			k.Run(kit.Check{Name: c.name, Nodes: nodes, Rank: func(base *kit.Rank) ([]mpi.Option, func()) {
				return []mpi.Option{mpi.WithParam("io", factory.Info().Name)}, func() { c.body(rank{base, name, nodes}) }
			}})
		}
	}
	return k.Err()
}

type rank struct {
	*kit.Rank
	name  string
	nodes int
}

func (r rank) open(mode mpi.FileMode) *mpi.File {
	r.Step("FileOpen")
	f, err := mpi.FileOpen(r.World, r.name, mode, nil)
	r.Must(err)
	return f
}

const scratch = mpi.ModeReadWrite | mpi.ModeCreate | mpi.ModeExcl | mpi.ModeDeleteOnClose

func (r rank) wantSize(f *mpi.File, want int) {
	size, err := f.Size()
	r.Must(err)
	r.Want(size == want, "the size is %d, and should be %d", size, want)
}

func (r rank) wantOpenToFail(mode mpi.FileMode, class error) {
	_, err := mpi.FileOpen(r.World, r.name, mode, nil)
	r.Want(errors.Is(err, class), "opening gives %v, and should give %v", err, class)
}

func (r rank) life() {
	r.wantOpenToFail(mpi.ModeReadOnly, mpi.ErrNoSuchFile)
	f := r.open(scratch &^ mpi.ModeDeleteOnClose)
	r.wantOpenToFail(scratch, mpi.ErrFileExists)
	r.Step("SetSize and Preallocate")
	r.Must(f.SetSize(1000), f.Preallocate(10))
	r.wantSize(f, 1000)
	r.Must(f.Preallocate(2000))
	r.wantSize(f, 2000)
	r.Must(f.SetSize(5), f.Close())
	f = r.open(mpi.ModeWriteOnly | mpi.ModeCreate)
	r.wantSize(f, 5)
	if r.Must(f.Close()); r.Rank.Rank == 0 {
		r.Step("DeleteFile")
		r.Must(r.World.Session().DeleteFile(r.name, nil))
	}
	r.Must(r.open(scratch).Close())
	r.wantOpenToFail(mpi.ModeReadOnly, mpi.ErrNoSuchFile)
}

func (r rank) model() {
	for seed := range 4 {
		f := r.open(scratch)
		r.Step("the accesses of seed %d", seed)
		_, err := filemodel.Run(r.World, f, uint64(10*r.nodes+seed), 12, 4000)
		r.Must(err)
		r.Must(f.Close())
	}
}

// strided gives each rank a view of so many bytes in every kit.Ranks, from the given one on.
func (r rank) strided(f *mpi.File, disp, length int) {
	record, err := datatype.Contiguous(length, datatype.Byte)
	r.Must(err)
	record, err = datatype.Resized(record, 0, kit.Ranks)
	r.Must(err, f.SetView(mpi.View{Disp: disp, Filetype: record}, nil))
}

// interleave has two ranks write through gaps, while the third fills those with contiguous writes.
func (r rank) interleave() {
	const records = 600
	f, me := r.open(scratch), r.Rank.Rank
	r.strided(f, me, 1)
	r.Step("independent writes")
	value := []byte(strconv.Itoa(me))
	for at := 0; at < records; {
		n := min(1+7*me, records-at)
		_, err := f.WriteAt(mpi.Slice(bytes.Repeat(value, n)), at)
		at += n
		r.Must(err)
	}
	r.Must(f.Sync(), r.World.Barrier(), f.Sync())
	whole := make([]byte, kit.Ranks*records)
	_, err := f.Bytes().ReadAt(whole, 0)
	r.Must(err)
	r.Want(bytes.Equal(whole, bytes.Repeat([]byte("012"), records)), "a write has undone another rank's")
	r.Must(f.Close())
}

func (r rank) atomic() {
	const length = 3000
	f := r.open(scratch)
	r.Must(f.SetSize(2*length), f.SetInfo(mpi.Info{"ind_wr_buffer_size": "100", "ind_rd_buffer_size": "100"}))
	r.strided(f, 0, 2)
	if err := f.SetAtomicity(true); !errors.Is(err, mpi.ErrUnsupportedOperation) {
		r.Must(err)
		r.Step("atomic accesses")
		for range 30 {
			data := bytes.Repeat([]byte{byte(1 + r.Rank.Rank)}, length)
			_, writeErr := f.WriteAt(mpi.Slice(data), 0)
			_, readErr := f.ReadAt(mpi.Slice(data), 0)
			r.Must(writeErr, readErr)
			r.Want(slices.Min(data) == slices.Max(data), "a read has found the bytes of two writes")
		}
	}
	r.Must(f.Close())
}
