package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// A checkpoint is a header, and then the cells of the whole plate, row by row.
// Nothing in it depends on the number of ranks.
type header struct {
	Mark       [8]byte
	Size, Step int64
}

const headerBytes = 24

var mark = [8]byte([]byte("heatplat"))

// save writes a checkpoint under another name first, so that one that is cut short never replaces a good one.
func (p *plate) save(name string, step int) error {
	partial := name + ".partial"
	file, err := mpi.FileOpen(p.grid, partial, mpi.ModeWriteOnly|mpi.ModeCreate, nil)
	if err != nil {
		return err
	}
	// Close returns nil only when every rank's part is on the disk.
	if err := errors.Join(p.write(file, step), file.Close()); err != nil || p.grid.Rank() != 0 {
		return err
	}
	return os.Rename(partial, name)
}

func (p *plate) write(file *mpi.File, step int) error {
	var head []header
	if p.grid.Rank() == 0 {
		head = []header{{mark, int64(p.tile.size), int64(step)}}
	}
	if err := file.SetSize(0); err != nil {
		return err
	}
	if _, err := file.WriteAll(mpi.Slice(head)); err != nil {
		return err
	}
	return p.moveTile(file, file.WriteAll)
}

// restore reads a checkpoint and returns its step, or 0 if there is none.
func (p *plate) restore(name string) (step int, _ error) {
	file, err := mpi.FileOpen(p.grid, name, mpi.ModeReadOnly, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	var head header
	if _, err := file.ReadAll(mpi.Ptr(&head)); err != nil {
		return 0, err
	}
	bytes, err := file.Size()
	switch size := p.tile.size; {
	case err != nil:
		return 0, err
	case head.Mark == mark && head.Size != int64(size):
		return 0, fmt.Errorf("%s holds a plate of -size %d, not %d", name, head.Size, size)
	case head.Mark != mark || head.Step < 0 || bytes != headerBytes+8*size*size:
		return 0, fmt.Errorf("%s is not a whole checkpoint", name)
	}
	return int(head.Step), p.moveTile(file, file.ReadAll)
}

// moveTile reads or writes this rank's rectangle of the plate, which in memory lies inside its halo.
func (p *plate) moveTile(file *mpi.File, move func(mpi.Buffer) (mpi.Status, error)) error {
	t := p.tile
	inFile, fileErr := datatype.Subarray([]int{t.size, t.size}, []int{t.rows.n, t.cols.n}, []int{t.rows.first, t.cols.first}, datatype.OrderC, datatype.Float64)
	inMemory, memoryErr := datatype.Vector(t.rows.n, t.cols.n, t.stride(), datatype.Float64)
	if err := errors.Join(fileErr, memoryErr); err != nil {
		return err
	}
	if err := file.SetView(mpi.View{Disp: headerBytes, Etype: datatype.Float64, Filetype: inFile}, nil); err != nil {
		return err
	}
	_, err := move(mpi.Typed(t.cells[t.at(0, 0):], 1, inMemory))
	return err
}
