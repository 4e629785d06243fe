package io

import (
	"math"
	"strconv"
	"strings"
)

// Switch is the value of one of ROMIO's hints that can be left to the library.
type Switch string

// The values of a Switch.
const (
	Automatic Switch = "automatic"
	Enable    Switch = "enable"
	Disable   Switch = "disable"
)

// HintReader reads hints, and notes the values that are in force.
type HintReader struct {
	Given, InForce Hints
	file           File
}

// NewHintReader returns a HintReader of the hints that a file has been given.
func NewHintReader(f File, given Hints) *HintReader { return &HintReader{given, Hints{}, f} }

// Refuse warns that the value of a key makes no sense. It is only a hint, so the call goes on.
func (r *HintReader) Refuse(key, allowed string) {
	if r.file.Rank() == 0 {
		r.file.Log().Warn("ignoring a hint", "file", r.file.Name(), "key", key, "value", r.Given[key], "takes", allowed)
	}
}

// Int returns a number. One that is not positive leaves the default, as programs expect of
// ROMIO, and one above the limit counts as that. A default of 0 stands for none.
func (r *HintReader) Int(key string, def, limit int) int {
	n := def
	if text, given := r.Given[key]; given {
		if parsed, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || parsed != math.Trunc(parsed) {
			r.Refuse(key, "a whole number")
		} else if parsed > 0 {
			n = int(min(parsed, float64(limit)))
		}
	}
	if n > 0 {
		r.InForce[key] = strconv.Itoa(n)
	}
	return n
}

// Switch returns a switch, in any case. It takes true, false, 1 and 0 too.
func (r *HintReader) Switch(key string, def Switch) Switch {
	switch s := Switch(strings.ToLower(strings.TrimSpace(r.Given[key]))); s {
	case "":
	case Automatic, Enable, Disable:
		def = s
	case "true", "1":
		def = Enable
	case "false", "0":
		def = Disable
	default:
		r.Refuse(key, "enable, disable or automatic")
	}
	r.InForce[key] = string(def)
	return def
}
