package wide

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

var fileCases = []Case{
	{"writesubarray", "a view of one slab of each rank's rows, and a collective write of 16 MiB", viewed(slabs, (*mpi.File).WriteAll)},
	{"readsubarray", "the same, to read", viewed(slabs, (*mpi.File).ReadAll)},
	{"solowrite", "writesubarray with an independent write", viewed(slabs, (*mpi.File).Write)},
	{"soloread", "the same, to read", viewed(slabs, (*mpi.File).Read)},
	{"writerecords", "a view of records that are dealt in turn, and a collective write", viewed(records, (*mpi.File).WriteAll)},
	{"readrecords", "the same, to read", viewed(records, (*mpi.File).ReadAll)},
	{"writeblocks", "a view of one block for each rank, and a collective write", viewed(blocks, (*mpi.File).WriteAll)},
	{"readblocks", "the same, to read", viewed(blocks, (*mpi.File).ReadAll)},
	{"open", "opening and closing a file", reopen},
	{"writesmall", "a collective write of one piece from each rank", writeSmall},
	{"append", "a write at the shared pointer", appendShared},
}

// pieces returns how many a rank has in a file.
func (f *fixture) pieces() int { return min(room/f.n, 1<<17) }

// A layout returns a rank's filetype, and the float64 before its start.
type layout func(*fixture) (filetype *datatype.Type, first int, _ error)

func slabs(f *fixture) (*datatype.Type, int, error) {
	planes := min(128, f.pieces())
	rows := f.pieces() / planes
	t, err := datatype.Subarray([]int{planes, rows, f.n * f.size}, []int{planes, rows, f.n}, []int{0, 0, f.n * f.rank}, datatype.OrderC, datatype.Float64)
	return t, 0, err
}

func records(f *fixture) (*datatype.Type, int, error) {
	t, err := datatype.Vector(f.pieces(), f.n, f.n*f.size, datatype.Float64)
	return t, f.n * f.rank, err
}

func blocks(f *fixture) (*datatype.Type, int, error) {
	t, err := datatype.Contiguous(f.pieces()*f.n, datatype.Float64)
	return t, f.pieces() * f.n * f.rank, err
}

// scratch opens a temporary file, which lies in the page cache and is never synced.
func (f *fixture) scratch() (*mpi.File, error) {
	id := os.Getpid()
	if err := f.world.Bcast(mpi.Ptr(&id), 0); err != nil {
		return nil, err
	}
	name := filepath.Join(os.TempDir(), fmt.Sprintf("mpibench-%d", id))
	file, err := mpi.FileOpen(f.world, name, mpi.ModeReadWrite|mpi.ModeCreate|mpi.ModeExcl|mpi.ModeDeleteOnClose, nil)
	if err != nil {
		return nil, err
	}
	f.atEnd(file.Close)
	block := f.a[:f.pieces()*f.n]
	return file, errorOf(file.WriteAtAll(mpi.Slice(block), 8*len(block)*f.rank))
}

func viewed(shape layout, access func(*mpi.File, mpi.Buffer) (mpi.Status, error)) func(*fixture) (step, error) {
	return func(f *fixture) (step, error) {
		filetype, first, err := shape(f)
		if err != nil {
			return nil, err
		}
		file, err := f.scratch()
		view, data := mpi.View{Disp: 8 * first, Etype: datatype.Float64, Filetype: filetype}, mpi.Slice(f.b[:filetype.Size()/8])
		return func() error {
			if err := file.SetView(view, nil); err != nil {
				return err
			}
			return errorOf(access(file, data))
		}, err
	}
}

func reopen(f *fixture) (step, error) {
	file, err := f.scratch()
	return func() error {
		again, err := mpi.FileOpen(f.world, file.Name(), mpi.ModeReadWrite|mpi.ModeCreate, nil)
		if err != nil {
			return err
		}
		return again.Close()
	}, err
}

func writeSmall(f *fixture) (step, error) {
	file, err := f.scratch()
	return func() error {
		f.turn++
		return errorOf(file.WriteAtAll(f.out, (f.turn%f.pieces()*f.size+f.rank)*8*f.n))
	}, err
}

func appendShared(f *fixture) (step, error) {
	file, err := f.scratch()
	return func() error { return errorOf(file.WriteShared(f.out)) }, err
}
