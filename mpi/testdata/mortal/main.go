// Mortal is an application whose ranks die, for the tests that need real processes.
//
//	mortal wait HOW VICTIM   the others wait for the victim, with no earlier traffic; HOW is kill, exit, late or never
//	mortal chaos SEED KILLS  ranks are killed at random moments, while all compute and recover
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	if os.Args[1] == "chaos" {
		mpi.Main(func(world *mpi.Comm) error { return chaos(world, number(2), number(3)) })
		return
	}
	session, err := mpi.Init()
	if err != nil {
		panic(err)
	}
	wait(session.World(), os.Args[2], number(3))
	if err := session.Finalize(); err != nil {
		fmt.Println("finalize:", err)
	}
}

func number(arg int) int {
	n, err := strconv.Atoi(os.Args[arg])
	if err != nil {
		panic(err)
	}
	return n
}

func die() {
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	select {}
}

func wait(world *mpi.Comm, how string, victim int) {
	fmt.Println("pid", os.Getpid())
	if world.Rank() == victim {
		switch how {
		case "late": // once the watch has begun
			time.Sleep(500 * time.Millisecond)
		case "never":
			time.Sleep(time.Hour)
		}
		fmt.Fprintln(os.Stderr, "died at", time.Now().Format(time.StampMilli))
		if how == "exit" {
			os.Exit(0)
		}
		die()
	}
	source := victim
	if world.Rank()%2 == 0 {
		source = mpi.AnySource
	}
	_, err := world.Recv(mpi.Buffer{}, source, 0)
	fmt.Fprintln(os.Stderr, "heard at", time.Now().Format(time.StampMilli))
	if errors.Is(err, mpi.ErrProcFailed) {
		fmt.Println("failed:", err)
	}
}
