// Command spawner spawns as many ranks of itself as its argument says. Each rank prints what it is, its host and its CPUs.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) (err error) {
		role, other := "child", world.Session().Parent()
		if other == nil {
			ranks, _ := strconv.Atoi(os.Args[1])
			role = "parent"
			if other, err = world.Spawn(context.Background(), 0, mpi.Program{Command: os.Args[0], Ranks: ranks}); err != nil {
				return err
			}
		}
		host, _ := os.Hostname()
		fmt.Println(role, world.Rank(), cmp.Or(os.Getenv("HOST"), host), hw.FormatList(hw.Current().CPUs))
		return other.Barrier()
	})
}
