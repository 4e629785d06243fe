package coll_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
)

func TestAttrKeepsItsFieldsApart(t *testing.T) {
	a := coll.Attr(0).WithGroup(coll.MaxGroups - 1)
	if a.Failed() || a.Threads() {
		t.Errorf("%#x has a flag set", a)
	}
	if a = a.WithFailed().WithThreads().WithGroup(coll.Node); !a.Failed() || !a.Threads() || a.Group() != coll.Node {
		t.Errorf("%#x has lost a field", a)
	}
}
