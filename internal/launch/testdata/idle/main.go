// Command idle starts MPI, says so, and waits to be killed.
package main

import (
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(*mpi.Comm) error {
		fmt.Println("started")
		time.Sleep(time.Hour)
		return nil
	})
}
