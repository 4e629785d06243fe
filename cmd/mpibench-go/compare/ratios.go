package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The chart of the wide rows has two columns, each with a line for a row or for a group's name.
const (
	lineHeight, columnWidth = 15, 470
	labelWidth, plotWidth   = 150, 290
	chartTop, chartBottom   = 84, 16
	tickWidth               = 32 // what a label of the scale needs
)

// A ratioChart puts a mark for each language on a logarithmic scale, from 2^low to 2^high.
type ratioChart struct {
	canvas
	low, high int
}

func drawRatios(results []wideResult) string {
	c := ratioChart{low: -2, high: 1}
	for _, r := range results {
		c.low = min(c.low, int(math.Floor(math.Log2(slices.Min(r.ratios[:])))))
		c.high = max(c.high, int(math.Ceil(math.Log2(slices.Max(r.ratios[:])))))
	}
	half := min(len(results), (len(results)+len(wideGroups))/2)
	columns := [][]chartLine{withHeadings(results[:half]), withHeadings(results[half:])}
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11">`+"\n",
		2*columnWidth, chartTop+max(len(columns[0]), len(columns[1]))*lineHeight+chartBottom)
	c.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	c.text(12, 24, `font-size="15" font-weight="bold"`, "ompi-go's time over that of the faster of Open MPI and MPICH (less is better)")
	for i, l := range languages {
		left := float64(18 + 240*i)
		c.mark(left, 44, i)
		c.text(left+10, 48, `font-size="12"`, fmt.Sprintf("from %s: geometric mean %.2f", l.name, geometricMean(results, i)))
	}
	for i, lines := range columns {
		if len(lines) > 0 {
			c.column(float64(i*columnWidth+labelWidth), lines)
		}
	}
	return c.String() + "</svg>\n"
}

type chartLine struct {
	wideResult
	heading bool
}

func withHeadings(results []wideResult) (lines []chartLine) {
	for i, r := range results {
		if i == 0 || r.group != results[i-1].group {
			lines = append(lines, chartLine{r, true})
		}
		lines = append(lines, chartLine{r, false})
	}
	return lines
}

func (c *ratioChart) column(left float64, lines []chartLine) {
	x := func(ratio float64) float64 {
		return left + plotWidth*(math.Log2(ratio)-float64(c.low))/float64(c.high-c.low)
	}
	height := len(lines) * lineHeight
	fmt.Fprintf(c, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="#fbeeee"/>`+"\n", x(1), chartTop, left+plotWidth-x(1), height)
	for power := c.low; power <= c.high; power++ {
		ratio, stroke := math.Exp2(float64(power)), "#ddd"
		label := fmt.Sprint(ratio)
		if power < 0 {
			label = fmt.Sprint("1/", 1/ratio)
		} else if power == 0 {
			stroke = "#333"
		}
		fmt.Fprintf(c, `<path d="M%.1f %dv%d" stroke="%s"/>`+"\n", x(ratio), chartTop, height, stroke)
		if power%2 == 0 || (c.high-c.low)*tickWidth <= plotWidth {
			c.text(x(ratio), chartTop-6, `text-anchor="middle"`, label)
		}
	}
	for i, line := range lines {
		y := chartTop + (float64(i)+0.5)*lineHeight
		if line.heading {
			c.text(left-8, y+4, `text-anchor="end" font-weight="bold"`, line.group)
			continue
		}
		c.text(left-8, y+4, `text-anchor="end"`, caseLabel(line.spec))
		fmt.Fprintf(c, `<path d="M%.1f %.1fh%d" stroke="#eee"/>`+"\n", left, y, plotWidth)
		fmt.Fprintf(c, `<path d="M%.1f %.1fH%.1f" stroke="#aaa"/>`+"\n", x(line.ratios[0]), y, x(line.ratios[1]))
		for language, ratio := range line.ratios {
			c.mark(x(ratio), y, language)
		}
	}
}

// mark draws a disc for Go and a ring for C, so that neither hides the other.
func (c *ratioChart) mark(x, y float64, language int) {
	style := [...]string{`r="3.5" fill="` + colors[0] + `"`, `r="4" fill="none" stroke-width="1.6" stroke="` + colors[1] + `"`}
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" %s/>`+"\n", x, y, style[language])
}

// sizeless are the cases that take no notice of their size.
var sizeless = []string{"face", "ibarrier", "dup", "split"}

func caseLabel(spec string) string {
	name, size, _ := strings.Cut(spec, ":")
	bytes, _ := strconv.Atoi(size)
	switch {
	case slices.Contains(sizeless, name):
		return name
	case bytes%1024 == 0:
		return fmt.Sprintf("%s, %d KiB", name, bytes/1024)
	}
	return fmt.Sprintf("%s, %d B", name, bytes)
}
