package op_test

import (
	"fmt"
	"log"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/op"
)

// Writing one number after another is not commutative, so the ranks keep their order.
func ExampleNew() {
	type number struct{ Value, Scale int } // 42 is {42, 100}
	join := op.New(func(in, inout []number) {
		for i, left := range in {
			right := inout[i]
			inout[i] = number{left.Value*right.Scale + right.Value, left.Scale * right.Scale}
		}
	}, false)
	mpitest.Main(4, func(world *mpi.Comm) error {
		all, err := mpi.AllreduceOne(world, number{world.Rank() + 1, 10}, join)
		if world.Rank() == 0 {
			fmt.Println(all.Value)
		}
		return err
	})
	// Output: 1234
}

// A component reduces bytes that have arrived into its own, in place.
func ExampleOp_Bind() {
	kernel, err := op.Max.Bind(datatype.Uint8)
	if err != nil {
		log.Fatal(err)
	}
	arrived, own := []byte{1, 8, 3}, []byte{4, 5, 6}
	if err := kernel.Apply(datatype.Bytes(own), datatype.Bytes(arrived), datatype.Bytes(own)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", own)
	// Output: [4 8 6]
}
