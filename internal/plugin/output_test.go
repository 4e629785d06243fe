package plugin

import (
	"strings"
	"testing"
)

func TestALastLineNeedsNoNewline(t *testing.T) {
	var logs strings.Builder
	c := newChild("/mca_coll_odd", false, &logs)
	_, _ = c.output.Write([]byte("one\ntwo"))
	c.release()
	if got, want := logs.String(), "mca_coll_odd: one\nmca_coll_odd: two\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
