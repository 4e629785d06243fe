// Command fate has the ways in which a rank starts and ends, for tests of launchers.
//
//	fate start    prints the size of the job, or why it cannot start
//	fate parent   runs "fate start" after Init
//	fate abort    the last rank aborts with code 7, while the others compute
//	fate compute  prints "computing" and GOMAXPROCS, and never calls MPI again
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	session, err := mpi.Init()
	if err != nil {
		fmt.Println(err)
		time.Sleep(time.Second) // A launcher would end the ranks that have yet to print.
		os.Exit(1)
	}
	switch world := session.World(); os.Args[1] {
	case "start":
		fmt.Println("a job of", world.Size())
	case "parent":
		child := exec.Command(os.Args[0], "start")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Run(); err != nil {
			log.Fatal(err)
		}
	case "abort":
		if world.Rank() == world.Size()-1 {
			world.Abort(7)
		}
		time.Sleep(time.Hour)
	case "compute":
		fmt.Println("computing on", runtime.GOMAXPROCS(0))
		time.Sleep(time.Hour)
	}
	if err := session.Finalize(); err != nil {
		log.Fatal(err)
	}
}
