// Command rank is an MPI program with a component of its own, the btl tcq. It
// prints the value and the source of that component's parameter, and the
// variable GREETING. Its arguments are names and values for WithParam.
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
	var found string
	opts := []mpi.Option{mpi.WithComponents(btl.Framework.Factory(framework.Info{Name: "tcq"}, func(s *params.Scope) btl.Component {
		found = fmt.Sprint(s.Int("lanes", 0, "Lanes", params.Synonyms("ways")), " from ", s.Origin("lanes"))
		return idle{}
	}))}
	for pair := range slices.Chunk(os.Args[1:], 2) {
		opts = append(opts, mpi.WithParam(pair[0], pair[1]))
	}
	session, err := mpi.Init(opts...)
	if err != nil {
		log.Fatal("Init returned: ", err)
	}
	fmt.Printf("rank %d: %s%s\n", session.World().Rank(), found, os.Getenv("GREETING"))
	if err := session.Finalize(); err != nil {
		log.Fatal(err)
	}
}
