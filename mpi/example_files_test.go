package mpi_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// Each rank has two columns of a 3×6 array, which goes into the file row by row.
func ExampleFile_WriteAll() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	name := filepath.Join(folder, "array")

	mpitest.Main(3, func(world *mpi.Comm) error {
		mine := []byte(strings.Repeat(fmt.Sprint(world.Rank()), 6))
		columns, err := datatype.Subarray([]int{3, 6}, []int{3, 2}, []int{0, 2 * world.Rank()}, datatype.OrderC, datatype.Byte)
		if err != nil {
			return err
		}
		file, err := mpi.FileOpen(world, name, mpi.ModeWriteOnly|mpi.ModeCreate, nil)
		if err != nil {
			return err
		}
		if err = file.SetView(mpi.View{Filetype: columns}, nil); err == nil {
			_, err = file.WriteAll(mpi.Slice(mine))
		}
		return errors.Join(err, file.Close())
	})

	array, _ := os.ReadFile(name)
	fmt.Printf("%s\n%s\n%s\n", array[:6], array[6:12], array[12:])
	// Output:
	// 001122
	// 001122
	// 001122
}

// Lines of any length follow each other in the order of the ranks.
func ExampleFile_WriteOrdered() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	name := filepath.Join(folder, "log")

	mpitest.Main(3, func(world *mpi.Comm) error {
		file, err := mpi.FileOpen(world, name, mpi.ModeWriteOnly|mpi.ModeCreate|mpi.ModeAppend, nil)
		if err != nil {
			return err
		}
		_, err = file.WriteOrdered(mpi.Slice(fmt.Appendf(nil, "rank %d%s\n", world.Rank(), strings.Repeat("!", world.Rank()))))
		return errors.Join(err, file.Close())
	})

	log, _ := os.ReadFile(name)
	fmt.Print(string(log))
	// Output:
	// rank 0
	// rank 1!
	// rank 2!!
}
