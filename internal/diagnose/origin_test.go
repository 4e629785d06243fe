package diagnose

import (
	"strings"
	"testing"
)

//go:noinline
func noted() (o Origin) {
	o.Note()
	return o
}

// A goroutine's stack may be shorter than an Origin.
func TestOriginOfAShortStack(t *testing.T) {
	got := make(chan Origin)
	go func() { got <- noted() }()
	if o := <-got; !strings.Contains(o.Site().Place, "origin_test.go") || o[len(o)-1] != 0 {
		t.Errorf("got %x, which is %+v", o, o.Site())
	}
}
