package main

import "math"

// span is n rows or columns of the plate, from first on.
type span struct{ first, n int }

// share returns the span that part i gets when size is cut into parts.
func share(size, parts, i int) span {
	first := size * i / parts
	return span{first, size*(i+1)/parts - first}
}

// tile is a rectangle of the plate. Its cells have a halo, one cell wide, that
// holds the borders of the neighbouring tiles, or 0 at the plate's edge.
type tile struct {
	size        int // of the whole plate
	rows, cols  span
	cells, next []float64
}

func newTile(size int, rows, cols span) *tile {
	cells := (rows.n + 2) * (cols.n + 2)
	t := &tile{size, rows, cols, make([]float64, cells), make([]float64, cells)}
	for row := range rows.n {
		for col := range cols.n {
			t.cells[t.at(row, col)] = initial((cols.first+col)*1000/size, (rows.first+row)*1000/size)
		}
	}
	return t
}

// initial returns the temperature at the start, x and y thousandths into the
// plate: a ring, a disc and a bar are hot.
func initial(x, y int) float64 {
	within := func(radius, cx, cy int) bool { return (x-cx)*(x-cx)+(y-cy)*(y-cy) < radius*radius }
	if within(290, 400, 400) && !within(170, 400, 400) || within(100, 820, 200) || x > 250 && x < 900 && y > 790 && y < 890 {
		return 100
	}
	return 1 // heat spreading into 0 would make subnormal numbers, which are slow
}

// stride is the distance from a cell to the one below it.
func (t *tile) stride() int { return t.cols.n + 2 }

// at returns the index of a cell. The halo begins at row and column -1.
func (t *tile) at(row, col int) int { return (row+1)*t.stride() + col + 1 }

// line returns as many cells as the tile is wide, from the given one on.
func (t *tile) line(row, col int) []float64 { return t.cells[t.at(row, col):][:t.cols.n] }

// step gives each cell the mean of itself and its four neighbours.
func (t *tile) step() {
	blend(t.next, t.cells, t.stride(), 0.2)
	t.cells, t.next = t.next, t.cells
}

// blend is kept out of line, so that its loop has all the registers.
//
//go:noinline
func blend(next, cells []float64, stride int, weight float64) {
	for at := stride; at+stride < len(cells); at += stride {
		// With equal lengths, the loop needs no bounds checks.
		up, row, down, out := cells[at-stride:][:stride], cells[at:][:stride], cells[at+stride:][:stride], next[at:][:stride]
		left, centre := row[0], row[1]
		for i := 2; i < len(row); i++ {
			right := row[i]
			out[i-1] = weight * (centre + up[i-1] + down[i-1] + left + right)
			left, centre = centre, right
		}
	}
}

// inner returns a copy of the cells without the halo.
func (t *tile) inner() []float64 {
	cells := make([]float64, 0, t.rows.n*t.cols.n)
	for row := range t.rows.n {
		cells = append(cells, t.line(row, 0)...)
	}
	return cells
}

// checksum weighs the bits of each cell by its place in the plate. Sums of
// integers are exact, so the total over all tiles is the same for every layout.
func (t *tile) checksum() (sum uint64) {
	for row := range t.rows.n {
		for col, cell := range t.line(row, 0) {
			place := (t.rows.first+row)*t.size + t.cols.first + col
			sum += math.Float64bits(cell) * uint64(2*place+1)
		}
	}
	return sum
}
