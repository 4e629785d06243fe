package mca

import "strings"

// Number returns the value of a parameter that is no text or list: nanoseconds for a
// duration, a choice's Value, and for a switch 0 or 1, or -1 for auto.
func (p Parameter) Number() (int, bool) {
	d := declaration{kind: kind(p.Type), choices: p.Choices}
	if d.kind == stringKind || d.kind == listKind || d.kind == componentsKind {
		return 0, false
	}
	n, err := d.parseScalar(strings.ToLower(p.Value))
	return n, err == nil
}
