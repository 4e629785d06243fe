// Command universe prints its rank, and what the launcher says of its program and of the hosts.
package main

import (
	"fmt"
	"log"
	"strconv"

	"github.com/ompi-go/ompi-go/mpi"
)

func show(n int, known bool) string {
	if !known {
		return "unknown"
	}
	return strconv.Itoa(n)
}

func main() {
	s, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d: program %s, universe %s\n", s.World().Rank(), show(s.AppNum()), show(s.UniverseSize()))
	if err := s.Finalize(); err != nil {
		log.Fatal(err)
	}
	if _, known := s.AppNum(); known {
		log.Fatal("the launcher answered after Finalize")
	}
}
