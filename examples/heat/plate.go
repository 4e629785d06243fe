package main

import (
	"errors"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// A border's tag is the direction in which it travels.
const (
	upTag = iota
	downTag
	leftTag
	rightTag
	tileTag
)

// plate is one rank's view of the plate: its tile, and who has the tiles around.
type plate struct {
	grid                  *mpi.Comm
	tile                  *tile
	up, down, left, right int            // mpi.ProcNull at an edge
	column                *datatype.Type // one cell of each row
}

func newPlate(grid *mpi.Comm, size int) (*plate, error) {
	rows, cols, err := place(grid, grid.Rank(), size)
	if err != nil {
		return nil, err
	}
	p := &plate{grid: grid, tile: newTile(size, rows, cols)}
	if p.up, p.down, err = grid.CartShift(0, 1); err != nil {
		return nil, err
	}
	if p.left, p.right, err = grid.CartShift(1, 1); err != nil {
		return nil, err
	}
	p.column, err = datatype.Vector(rows.n, 1, p.tile.stride(), datatype.Float64)
	return p, err
}

// place returns where the tile of a rank lies.
func place(grid *mpi.Comm, rank, size int) (rows, cols span, err error) {
	dims, _, _, dimsErr := grid.CartGet()
	coords, coordsErr := grid.CartCoords(rank)
	if err := errors.Join(dimsErr, coordsErr); err != nil {
		return span{}, span{}, err
	}
	return share(size, dims[0], coords[0]), share(size, dims[1], coords[1]), nil
}

// swapBorders fills the halo. Columns travel straight from and to their strided cells.
func (p *plate) swapBorders() error {
	t := p.tile
	row := func(i int) mpi.Buffer { return mpi.Slice(t.line(i, 0)) }
	column := func(i int) mpi.Buffer { return mpi.Typed(t.cells[t.at(0, i):], 1, p.column) }
	return mpi.WaitAll(
		p.grid.Irecv(row(-1), p.up, downTag),
		p.grid.Irecv(row(t.rows.n), p.down, upTag),
		p.grid.Irecv(column(-1), p.left, rightTag),
		p.grid.Irecv(column(t.cols.n), p.right, leftTag),
		p.grid.Isend(row(0), p.up, upTag),
		p.grid.Isend(row(t.rows.n-1), p.down, downTag),
		p.grid.Isend(column(0), p.left, leftTag),
		p.grid.Isend(column(t.cols.n-1), p.right, rightTag),
	)
}

// collect returns the whole plate to rank 0, and nil to the others.
func (p *plate) collect() (*tile, error) {
	sent := p.grid.Isend(mpi.Slice(p.tile.inner()), 0, tileTag)
	if p.grid.Rank() != 0 {
		return nil, mpi.WaitAll(sent)
	}
	size := p.tile.size
	whole := newTile(size, span{0, size}, span{0, size})
	for rank := range p.grid.Size() {
		rows, cols, err := place(p.grid, rank, size)
		if err != nil {
			return nil, err
		}
		rectangle, err := datatype.Vector(rows.n, cols.n, whole.stride(), datatype.Float64)
		if err != nil {
			return nil, err
		}
		if _, err := p.grid.Recv(mpi.Typed(whole.cells[whole.at(rows.first, cols.first):], 1, rectangle), rank, tileTag); err != nil {
			return nil, err
		}
	}
	return whole, mpi.WaitAll(sent)
}
