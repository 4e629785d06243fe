package datatype_test

import (
	"fmt"
	"log"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// A column of a 3×4 matrix is 3 blocks of 1 element, 4 elements apart.
func ExampleVector() {
	column, err := datatype.Vector(3, 1, 4, datatype.Int32)
	if err != nil {
		log.Fatal(err)
	}
	_, extent := column.Extent()
	fmt.Println(column.Size(), "bytes of data over", extent)
	// Output: 12 bytes of data over 36
}

// The inside of a 4×4 grid is sent without its border.
func ExampleSubarray() {
	inside, err := datatype.Subarray([]int{4, 4}, []int{2, 2}, []int{1, 1}, datatype.OrderC, datatype.Int)
	if err != nil {
		log.Fatal(err)
	}
	mpitest.Main(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			grid := []int{
				0, 0, 0, 0,
				0, 1, 2, 0,
				0, 3, 4, 0,
				0, 0, 0, 0,
			}
			return world.Send(mpi.Typed(grid, 1, inside), 1, 0)
		}
		cells := make([]int, 4)
		_, err := world.Recv(mpi.Slice(cells), 0, 0)
		fmt.Println(cells)
		return err
	})
	// Output: [1 2 3 4]
}

// With the extent of one element, the next column is the next item. So Scatter
// can deal out the columns of a 2×3 matrix.
func ExampleResized() {
	column, err := datatype.Vector(2, 1, 3, datatype.Int)
	if err == nil {
		column, err = datatype.Resized(column, 0, datatype.Int.Size())
	}
	if err != nil {
		log.Fatal(err)
	}
	mpitest.Main(3, func(world *mpi.Comm) error {
		var columns mpi.Buffer
		if world.Rank() == 0 {
			columns = mpi.Typed([]int{1, 2, 3, 10, 20, 30}, 3, column)
		}
		mine := make([]int, 2)
		err := world.Scatter(columns, mpi.Slice(mine), 0)
		fmt.Println("rank", world.Rank(), mine)
		return err
	})
	// Unordered output:
	// rank 0 [1 10]
	// rank 1 [2 20]
	// rank 2 [3 30]
}
