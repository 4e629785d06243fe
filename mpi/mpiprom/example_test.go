package mpiprom_test

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpiprom"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func ExampleCollector() {
	mpitest.Main(1, func(world *mpi.Comm) error {
		registry := prometheus.NewRegistry()
		registry.MustRegister(mpiprom.Collector(world.Session()))
		if err := world.Send(mpi.Slice([]int{1, 2, 3}), 0, 0); err != nil {
			return err
		}
		if _, err := world.Recv(mpi.Slice(make([]int, 3)), 0, 0); err != nil {
			return err
		}
		families, err := registry.Gather()
		for _, family := range families {
			if family.GetName() == "ompi_pml_sent_bytes_total" {
				fmt.Println(family.GetMetric()[0].GetCounter().GetValue())
			}
		}
		return err
	})
	// Output: 24
}
