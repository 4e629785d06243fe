package datatype_test

import (
	"fmt"
	"log"

	"github.com/ompi-go/ompi-go/datatype"
)

func ExampleOf() {
	type sample struct {
		Sensor uint8
		Value  float64
	}
	t, err := datatype.Of[sample]()
	if err != nil {
		log.Fatal(err)
	}
	_, extent := t.Extent()
	fmt.Println(t.Size(), "bytes travel of", extent)
	// Output: 9 bytes travel of 16
}

// A transport packs the second column of a 3×4 matrix in two fragments.
func ExampleData_Slice() {
	matrix := []byte("abcd" + "efgh" + "ijkl")
	column, err := datatype.Vector(3, 1, 4, datatype.Byte)
	if err != nil {
		log.Fatal(err)
	}
	d, err := datatype.Within(matrix, 1, 1, column)
	if err != nil {
		log.Fatal(err)
	}
	fragment := make([]byte, 2)
	for sent := 0; sent < d.Len(); {
		n := d.Slice(sent, d.Len()).Pack(fragment)
		fmt.Printf("%s\n", fragment[:n])
		sent += n
	}
	// Output:
	// bf
	// j
}
