package callsite

import (
	"strings"
	"testing"
)

//go:noinline
func noted(f Finder) (o Origin) {
	f.Note(&o)
	return o
}

// A goroutine's stack may be shorter than an Origin.
func TestOriginOfAShortStack(t *testing.T) {
	got := make(chan Origin)
	go func() { got <- noted(Finder{}) }()
	o := <-got
	if site := (Finder{}).Site(&o); !strings.HasPrefix(site.Place, ", at callsite/origin_test.go:") ||
		!strings.HasPrefix(site.Frame.Function, "callsite.") || o.stack[len(o.stack)-1] != 0 {
		t.Errorf("got %x, which is %+v", o, site)
	}
}

type solver struct{}

func (solver) Caller() uintptr       { return 12 }
func (solver) Positions() []Position { return nil }
func (solver) Frame(caller uintptr) Frame {
	return Frame{Function: "solve", File: "/home/src/cg.c", Line: int(caller)}
}

func TestForeignCallerIsNotedOnlyForATool(t *testing.T) {
	for exact, want := range map[bool]bool{true: true, false: false} {
		f := Finder{Foreign: solver{}, Exact: exact}
		o := noted(f)
		if place := f.Site(&o).Place; (place == ", in solve at src/cg.c:12") != want {
			t.Errorf("with Exact %v, the place is %q", exact, place)
		}
	}
}
