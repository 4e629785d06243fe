package monitoring

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// The layout, in pixels.
const (
	left, top = 72, 104
	side      = 512
	legend    = left + side + 24
	width     = legend + 100
	height    = top + side + 40

	maxSquares  = 128 // along a side; in a larger job a square sums a block of ranks
	maxTicks    = 16
	maxLabelled = 8 // squares along a side that still have room for their values

	emptyColor = "#f4f4f2"
	lostColor  = "#9a9a9a"
)

// heatMap is a matrix summed into squares.
type heatMap struct {
	*bufio.Writer
	ranks, block int // in the job, and along one square
	squares      [][]cell
	lost         []bool // by row: it lacks a rank
	least, most  uint64 // bytes in the squares that have any
	total        cell
}

func (m matrix) svg(w *bufio.Writer) {
	h := newHeatMap(m)
	h.Writer = w
	h.printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="12" fill="#222">`, width, height)
	h.printf(`<rect width="%d" height="%d" fill="#fff"/>`, width, height)
	h.printf(`<text x="%d" y="28" font-size="17" font-weight="bold">Bytes sent between ranks</text>`, left)
	h.printf(`<text x="%d" y="48" fill="#555">ranks: %d, messages: %d, in all: %s</text>`, left, h.ranks, h.total.messages, size(h.total.bytes))
	h.drawSquares()
	h.drawAxes()
	h.drawLegend()
	h.printf(`</svg>`)
}

func newHeatMap(m matrix) *heatMap {
	h := &heatMap{ranks: len(m), block: ceilDiv(len(m), maxSquares), least: math.MaxUint64}
	n := ceilDiv(h.ranks, h.block)
	h.squares, h.lost = make([][]cell, n), make([]bool, n)
	for i := range h.squares {
		h.squares[i] = make([]cell, n)
	}
	for from, r := range m {
		h.lost[from/h.block] = h.lost[from/h.block] || r == nil
		for to, c := range r.cells {
			h.squares[from/h.block][to/h.block].add(c)
			h.total.add(c)
		}
	}
	for _, squares := range h.squares {
		for _, c := range squares {
			if c.bytes > 0 {
				h.least, h.most = min(h.least, c.bytes), max(h.most, c.bytes)
			}
		}
	}
	return h
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (h *heatMap) printf(format string, args ...any) { _, _ = fmt.Fprintf(h, format+"\n", args...) }

func (h *heatMap) pitch() float64 { return side / float64(len(h.squares)) }

// heat places a number of bytes on a logarithmic scale from 0 to 1.
func (h *heatMap) heat(bytes uint64) float64 {
	if h.least == h.most {
		return 1
	}
	return math.Log(float64(bytes)/float64(h.least)) / math.Log(float64(h.most)/float64(h.least))
}

func (h *heatMap) drawSquares() {
	pitch := h.pitch()
	square := func(x, y, width float64, fill, title string) {
		h.printf(`<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f" fill="%s" shape-rendering="crispEdges"><title>%s</title></rect>`,
			x, y, width, pitch, fill, title)
	}
	h.printf(`<rect x="%d" y="%d" width="%d" height="%[3]d" fill="%s"/>`, left, top, side, emptyColor)
	for i, squares := range h.squares {
		y := top + float64(i)*pitch
		if h.lost[i] {
			square(left, y, side, lostColor, "the record of "+h.name(i)+" is incomplete or lost")
		}
		for j, c := range squares {
			if c.bytes == 0 {
				continue
			}
			x, heat := left+float64(j)*pitch, h.heat(c.bytes)
			square(x, y, pitch, color(heat), fmt.Sprintf("%s to %s: %d bytes, messages: %d", h.name(i), h.name(j), c.bytes, c.messages))
			if len(squares) <= maxLabelled {
				ink := "#222"
				if heat > 0.55 {
					ink = "#fff"
				}
				h.printf(`<text x="%.1f" y="%.1f" text-anchor="middle" fill="%s" pointer-events="none">%s</text>`, x+pitch/2, y+pitch/2+4, ink, size(c.bytes))
			}
		}
	}
}

// name returns the ranks of a row or a column.
func (h *heatMap) name(i int) string {
	first, last := i*h.block, min((i+1)*h.block, h.ranks)-1
	if first == last {
		return "rank " + strconv.Itoa(first)
	}
	return fmt.Sprintf("ranks %d-%d", first, last)
}

func (h *heatMap) drawAxes() {
	h.printf(`<text x="%d" y="%d" text-anchor="middle">receiver</text>`, left+side/2, top-26)
	h.printf(`<text transform="translate(22 %d) rotate(-90)" text-anchor="middle">sender</text>`, top+side/2)
	n := len(h.squares)
	step := 1 // a power of two, as the patterns of most algorithms are
	for n > step*maxTicks {
		step *= 2
	}
	for i := 0; i < n; i += step {
		middle := (float64(i) + 0.5) * h.pitch()
		h.printf(`<text x="%.1f" y="%d" text-anchor="middle" font-size="11">%d</text>`, left+middle, top-7, i*h.block)
		h.printf(`<text x="%d" y="%.1f" text-anchor="end" font-size="11">%d</text>`, left-7, top+middle+4, i*h.block)
	}
	if h.block > 1 {
		h.printf(`<text x="%d" y="%d" fill="#555">Each square sums %d by %[3]d ranks.</text>`, left, top+side+24, h.block)
	}
}

func (h *heatMap) drawLegend() {
	const bar, steps = 256, 4
	y := top
	key := func(fill, label string) {
		h.printf(`<rect x="%d" y="%d" width="16" height="16" fill="%s" stroke="#ccc"/>`, legend, y, fill)
		h.printf(`<text x="%d" y="%d">%s</text>`, legend+22, y+12, label)
		y += 24
	}
	switch {
	case h.most == h.least:
		key(color(1), size(h.most))
	case h.most > 0:
		h.printf(`<linearGradient id="heat" x1="0" y1="1" x2="0" y2="0">`)
		for i := range steps + 1 {
			h.printf(`<stop offset="%g" stop-color="%s"/>`, float64(i)/steps, color(float64(i)/steps))
		}
		h.printf(`</linearGradient><rect x="%d" y="%d" width="16" height="%d" fill="url(#heat)"/>`, legend, top, bar)
		for i := range steps + 1 {
			bytes := float64(h.least) * math.Pow(float64(h.most)/float64(h.least), float64(i)/steps)
			h.printf(`<text x="%d" y="%d">%s</text>`, legend+22, top+bar-i*bar/steps+4, size(uint64(math.Round(bytes))))
		}
		y += bar + 24
	}
	key(emptyColor, "nothing")
	if slices.Contains(h.lost, true) {
		key(lostColor, "lost")
	}
}

// color runs from pale yellow through red to dark purple. It darkens all the way, so it also reads in grey.
func color(heat float64) string {
	stops := [...][3]float64{{253, 231, 160}, {249, 170, 80}, {226, 90, 70}, {150, 36, 100}, {55, 16, 90}}
	at := heat * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	mix := func(channel int) int {
		return int(stops[i][channel] + (at-float64(i))*(stops[i+1][channel]-stops[i][channel]))
	}
	return fmt.Sprintf("#%02x%02x%02x", mix(0), mix(1), mix(2))
}

// size writes bytes with about three digits.
func size(bytes uint64) string {
	value, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for value >= 1024 {
		value, units = value/1024, units[1:]
	}
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, units[0])
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}
