// Command rank is an MPI program with a component of its own, the btl tcq. It
// prints the value of that component's parameter, and the variable
// GREETING. Its arguments are names and values for WithParam.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

type idle struct{ btl.Component }

func (idle) Open(*btl.Host) error { return framework.Decline("it only has a parameter") }

func main() {
	var lanes int
	opts := []mpi.Option{mpi.WithComponents(btl.Framework.Factory(framework.Info{Name: "tcq"}, func(s *params.Scope) btl.Component {
		lanes = s.Int("lanes", 0, "Lanes", params.Synonyms("ways"))
		return idle{}
	}))}
	for pair := range slices.Chunk(os.Args[1:], 2) {
		opts = append(opts, mpi.WithParam(pair[0], pair[1]))
	}
	session, err := mpi.Init(opts...)
	if err != nil {
		log.Fatal("Init returned: ", err)
	}
	fmt.Printf("rank %d: %d%s\n", session.World().Rank(), lanes, os.Getenv("GREETING"))
	if err := session.Finalize(); err != nil {
		log.Fatal(err)
	}
}
