package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
)

// draw writes a square of cells as a PNG, with the hottest one in the lightest color.
func draw(path string, cells []float64, size int) error {
	picture := image.NewPaletted(image.Rect(0, 0, size, size), glow())
	if hottest := slices.Max(cells); hottest > 0 {
		for i, cell := range cells {
			picture.Pix[i] = uint8(255 * cell / hottest)
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// glow returns 256 colors, from night blue through red to pale yellow.
func glow() color.Palette {
	stops := [][3]int{{8, 8, 40}, {90, 20, 110}, {200, 50, 70}, {250, 150, 20}, {255, 250, 190}}
	palette := make(color.Palette, 256)
	for i := range palette {
		from, to := stops[i/64], stops[i/64+1]
		mix := func(channel int) uint8 { return uint8(from[channel] + (to[channel]-from[channel])*(i%64)/63) }
		palette[i] = color.RGBA{mix(0), mix(1), mix(2), 255}
	}
	return palette
}
