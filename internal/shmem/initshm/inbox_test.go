package initshm

import (
	"errors"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
)

func TestACallerThatClaimsARankOutsideTheNodeIsIgnored(t *testing.T) {
	engine := progress.New(progress.Options{InProcess: true})
	defer engine.Close()
	engine.Lock()
	defer engine.Unlock()
	var reported []int
	m := New(0, node.NewTopology(0, []int{0, 0, 1}, node.Cut{}), engine, nil, func(peer int, _ error) { reported = append(reported, peer) })
	m.bells = make([]doorbell, 2)
	for _, claimed := range []int{1, 2, 3, 1 << 31} {
		(*inbox)(m).Offered(claimed, Offer{Name: "ring", File: NewHeapFile(0)})
		(*inbox)(m).Gone(claimed, errors.New("it hung up"))
	}
	if engine.Poll(); !slices.Equal(reported, []int{1}) || len(m.offers) != 1 {
		t.Errorf("the deaths of %v were reported, and the offers are %v", reported, m.offers)
	}
}
