package mpitest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestMainPanicsWithTheFirstError(t *testing.T) {
	body := func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			return errors.New("out of paper")
		}
		_, err := world.Recv(mpi.Buffer{}, 1, 0)
		return err
	}
	for want, run := range map[string]func(){
		"rank 1: out of paper":     func() { mpitest.Main(3, body) },
		"at least one rank, not 0": func() { mpitest.Main(0, body) },
		"not a duration":           func() { mpitest.Main(2, body, mpi.WithParam("mpi_spin_time", "long")) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got the panic %q", got)
				}
			}()
			run()
		})
	}
}
