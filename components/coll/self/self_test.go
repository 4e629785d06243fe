package self_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/self"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

func TestEveryOperationIsProved(t *testing.T) {
	for op := range coll.NumOps {
		if err := colltest.Check(self.Factory(), colltest.Options{Ops: []coll.Op{op}, Comms: []colltest.Comm{{Size: 1}}}); err != nil {
			t.Error(err)
		}
	}
}

func TestDeclinesCompany(t *testing.T) {
	err := colltest.Check(self.Factory(), colltest.Options{Comms: []colltest.Comm{{Size: 2}, {Size: 1, RemoteSize: 1}}})
	if err == nil || !strings.Contains(err.Error(), "more than one rank") {
		t.Errorf("got %v, want a refusal of every call", err)
	}
}
