package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const largestMessage = 64 << 20

// curveSizes are the powers of two, and sizes between them where protocols switch.
func curveSizes() (sizes []int) {
	for n := 1; n <= largestMessage; n *= 2 {
		sizes = append(sizes, n)
		if n >= 16 && n <= 512<<10 {
			sizes = append(sizes, n+n/4)
		}
	}
	return sizes
}

// drawCurves writes the ping-pong latency and bandwidth over shm and TCP.
func drawCurves(mpis []contender, runs int, dir string) error {
	sizes := curveSizes()
	for _, transport := range []struct {
		name    string
		setting setting
	}{{"shm", shm}, {"tcp", tcp}} {
		transport.setting.options = "--round 6ms" // there are many sizes
		var rows []row
		for _, n := range sizes {
			rows = append(rows, row{name: transport.name + " ping-pong", setting: transport.setting, spec: "pingpong:" + strconv.Itoa(n)})
		}
		times, err := measure(mpis, rows, runs)
		if err != nil {
			return err
		}
		latency := chart{title: transport.name + " ping-pong: half a round trip (µs)", sizes: sizes}
		bandwidth := chart{title: transport.name + " ping-pong: bandwidth (GB/s)", sizes: sizes, linear: true, left: panelWidth}
		for i, c := range mpis {
			if len(times[i][0]) == 0 {
				continue
			}
			micros, rates := make([]float64, len(sizes)), make([]float64, len(sizes))
			for r, n := range sizes {
				micros[r] = quantile(times[i][r], 0.25)
				rates[r] = float64(n) / micros[r] / 1e3
			}
			latency.lines = append(latency.lines, line{c.name, micros})
			bandwidth.lines = append(bandwidth.lines, line{c.name, rates})
		}
		path := filepath.Join(dir, "curves-"+transport.name+".svg")
		svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 0 %d %d" font-family="sans-serif" font-size="12">`+
			"\n"+`<rect x="-10" width="100%%" height="100%%" fill="white"/>`+"\n%s%s</svg>\n", 2*panelWidth, panelHeight, latency.svg(), bandwidth.svg())
		if err := os.WriteFile(path, []byte(svg), 0o644); err != nil {
			return err
		}
		fmt.Println("wrote", path)
	}
	return nil
}

const panelWidth, panelHeight, margin = 500, 360, 50

var colors = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7"}

// A canvas collects the elements of an SVG picture.
type canvas struct{ strings.Builder }

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" %s>%s</text>`+"\n", x, y, attributes, text)
}

// chart is a panel with sizes across on a logarithmic scale.
type chart struct {
	title  string
	sizes  []int
	lines  []line
	linear bool // the vertical axis, which is otherwise logarithmic too
	left   float64
}

type line struct {
	name   string
	values []float64
}

// ticks returns the marks of the vertical axis, and the function that maps a value onto it.
func (c chart) ticks() (ticks []float64, scale func(float64) float64) {
	low, high := math.Inf(1), 0.0
	for _, l := range c.lines {
		for _, v := range l.values {
			low, high = min(low, v), max(high, v)
		}
	}
	if c.linear {
		for step, v := math.Ceil(high/6), 0.0; v < high+step; v += step {
			ticks = append(ticks, v)
		}
		return ticks, func(v float64) float64 { return v }
	}
	for power := int(math.Floor(math.Log10(low))); power <= int(math.Ceil(math.Log10(high))); power++ {
		ticks = append(ticks, math.Pow10(power))
	}
	return ticks, math.Log10
}

func (c chart) svg() string {
	ticks, scale := c.ticks()
	x := func(size int) float64 {
		return c.left + margin + (panelWidth-1.5*margin)*math.Log2(float64(size))/math.Log2(largestMessage)
	}
	y := func(v float64) float64 {
		return panelHeight - margin - (panelHeight-2*margin)*(scale(v)-scale(ticks[0]))/(scale(ticks[len(ticks)-1])-scale(ticks[0]))
	}
	var b canvas
	b.text(x(1), margin/2, `font-weight="bold"`, c.title)
	for _, v := range ticks {
		fmt.Fprintf(&b, `<path d="M%.0f %.0fH%.0f" stroke="#ddd"/>`+"\n", x(1), y(v), x(largestMessage))
		b.text(x(1)-6, y(v)+4, `text-anchor="end"`, strconv.FormatFloat(v, 'f', -1, 64))
	}
	for power := 0; power <= 25; power += 5 {
		fmt.Fprintf(&b, `<path d="M%.0f %dV%d" stroke="#ddd"/>`+"\n", x(1<<power), margin, panelHeight-margin)
		b.text(x(1<<power), panelHeight-margin+18, `text-anchor="middle"`, fmt.Sprint(1<<(power%10), " ", []string{"B", "KiB", "MiB"}[power/10]))
	}
	for i, l := range c.lines {
		b.WriteString(`<polyline fill="none" stroke-width="2" stroke="` + colors[i] + `" points="`)
		for k, v := range l.values {
			fmt.Fprintf(&b, "%.1f,%.1f ", x(c.sizes[k]), y(v))
		}
		b.WriteString("\"/>\n")
		b.text(x(1)+10, float64(margin+18+16*i), `font-weight="bold" fill="`+colors[i]+`"`, l.name)
	}
	return b.String()
}
