// App is an application for the tests that need real processes. Its argument says what it does.
package main

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		last := world.Rank() == world.Size()-1
		switch what := os.Args[1]; {
		case what == "sum":
			sum, err := mpi.AllreduceOne(world, world.Rank()+1, mpi.Sum)
			fmt.Println("sum", sum)
			return err
		case what == "wait":
			return wait(world)
		case what == "mistake":
			return mistake(world, os.Args[2], os.Args[3])
		case what == "error" && last:
			return errors.New("out of paper")
		case what == "panic" && last:
			panic("out of ink")
		case what == "abort" && last:
			world.Abort(7)
		case what == "exit" && last:
			os.Exit(0)
		}
		_, err := world.Recv(mpi.Buffer{}, mpi.AnySource, 0)
		return err
	})
}

// wait has rank 0 wait for two seconds, and print the CPU time that this took.
func wait(world *mpi.Comm) error {
	if err := world.Barrier(); err != nil {
		return err
	}
	if world.Rank() == 1 {
		time.Sleep(2 * time.Second)
		return world.Send(mpi.Buffer{}, 0, 0)
	}
	before := cpuTime()
	_, err := world.Recv(mpi.Buffer{}, 1, 0)
	fmt.Println(cpuTime() - before)
	return err
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
