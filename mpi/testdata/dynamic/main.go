// Dynamic opens sessions, spawns and connects, as its first argument says.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

var ctx = context.Background()

func main() {
	switch os.Args[1] {
	case "libraries":
		libraries()
	case "again":
		for range 3 {
			s := must(mpi.Init())
			fmt.Println("sum", must(mpi.AllreduceOne(s.World(), 1, mpi.Sum)))
			check(s.Finalize())
		}
	case "again-alone": // only one rank comes back
		s := must(mpi.Init())
		if check(s.Finalize()); s.World().Rank() == 0 {
			must(mpi.Init())
		}
	case "no-init":
		os.Exit(must(strconv.Atoi(os.Args[2])))
	default:
		mpi.Main(func(world *mpi.Comm) error {
			parts[os.Args[1]](world, os.Args[2:])
			return nil
		})
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func self(ranks int, args ...string) mpi.Program {
	return mpi.Program{Command: must(os.Executable()), Args: args, Ranks: ranks}
}

// service is a name that no other run has.
func service() string { return os.Getenv("SERVICE") + "." }

// say prints on rank 0.
func say(c *mpi.Comm, args ...any) {
	if c.Rank() == 0 {
		fmt.Println(args...)
	}
}

// libraries has two goroutines call Init, in no order.
func libraries() {
	outer := must(mpi.Init())
	var both sync.WaitGroup
	for each, name := range []string{"solver", "plotter"} {
		both.Go(func() {
			s := must(mpi.Init(mpi.WithName(name)))
			say(s.World(), name, must(mpi.AllreduceOne(s.World(), each+1, mpi.Sum)))
			check(s.Finalize())
		})
	}
	both.Wait()
	check(outer.Finalize())
}

var parts = map[string]func(world *mpi.Comm, args []string){
	"psets": func(world *mpi.Comm, _ []string) {
		s := world.Session()
		for _, name := range must(s.Psets())[2:] {
			if c := must(s.CommFromGroup(must(s.Group(name)), "test")); c != nil {
				say(c, name, must(mpi.AllgatherValue(c, world.Rank())))
			}
		}
	},

	// The third program is given the number of the first.
	"spawn-psets": func(world *mpi.Comm, _ []string) {
		third := self(3, "psets")
		third.Info = mpi.Info{"appnum": "0"}
		check(must(world.SpawnMultiple(ctx, 0, []mpi.Program{self(1, "psets"), self(1, "psets"), third})).Free())
	},

	// Its arguments are hints, as KEY=VALUE.
	"parent": func(world *mpi.Comm, args []string) {
		first, second := self(2, "child", "a b"), self(1, "child", "c")
		second.Env, second.Info = []string{"COLOR=deep red"}, mpi.Info{"wdir": "/"}
		for _, hint := range args {
			key, value, _ := strings.Cut(hint, "=")
			second.Info[key] = value
		}
		children := must(world.SpawnMultiple(ctx, world.Size()-1, []mpi.Program{first, second}))
		for _, line := range must(mpi.AllgatherValue(children, "")) {
			say(world, line)
		}
		say(world, "together", together(children, false))
		check(children.Disconnect(ctx))
	},
	"child": func(world *mpi.Comm, args []string) {
		s := world.Session()
		app, _ := s.AppNum()
		must(mpi.AllgatherValue(s.Parent(), fmt.Sprintf("child %d of %d: app %d, %q, %q, %t",
			world.Rank(), world.Size(), app, args, os.Getenv("COLOR"), must(os.Getwd()) == "/")))
		together(s.Parent(), true)
		check(s.Parent().Disconnect(ctx))
		if s.Parent() != nil {
			panic("the parent is still there")
		}
	},

	// Each generation spawns the next, until the last talks to all of them. None disconnects.
	"generations": func(world *mpi.Comm, args []string) {
		all, left := world, must(strconv.Atoi(args[0]))
		if parent := world.Session().Parent(); parent != nil {
			all = must(parent.Merge(true))
		}
		for ; left > 0; left-- {
			all = must(must(all.Spawn(ctx, all.Size()-1, self(1, "generations", strconv.Itoa(left-1)))).Merge(false))
		}
		say(all, "ranks", must(mpi.AllgatherValue(all, all.Rank())))
	},

	"failures": func(world *mpi.Comm, args []string) {
		for _, name := range args {
			p := map[string]mpi.Program{
				"missing": {Command: "./no-such-program", Ranks: 2},
				"folder":  {Command: self(1).Command, Ranks: 1, Info: mpi.Info{"wdir": "/no/such/folder"}},
				"exit":    self(2, "no-init", "3"),
				"no-init": self(1, "no-init", "0"),
				"params":  {Command: self(1).Command, Args: []string{"idle"}, Ranks: 2, Env: []string{"OMPI_MCA_mpi_check_collectives=1"}},
			}[name]
			patience, cancel := context.WithCancel(ctx)
			if name == "slow" {
				p = mpi.Program{Command: "sleep", Args: []string{"1000"}, Ranks: 1}
				time.AfterFunc(100*time.Millisecond, cancel)
			}
			_, err := world.Spawn(patience, 0, p)
			cancel()
			if world.Rank() == world.Size()-1 {
				fmt.Printf("%s: %v\n", name, err)
			}
		}
		say(world, "then", together(must(world.Spawn(ctx, 0, self(1, "partner"))), false))
	},
	"hopeless": func(world *mpi.Comm, _ []string) {
		if _, err := world.Spawn(ctx, 0, self(1, "no-init", "0")); world.Rank() == 0 {
			fmt.Fprintln(os.Stderr, err)
			world.Abort(1)
		}
	},
	"deserted": func(world *mpi.Comm, _ []string) {
		if world.Session().Parent() != nil {
			world.Abort(7)
		}
		must(world.Spawn(ctx, 0, self(1, "deserted")))
		time.Sleep(time.Hour)
	},
	// Each goroutine has a child of its own.
	"at-once": func(world *mpi.Comm, _ []string) {
		var all sync.WaitGroup
		for i := range 3 {
			all.Go(func() {
				children := must(world.Session().Self().Spawn(ctx, 0, self(i+1, "idle")))
				say(world, "asked for", i+1, "and got", children.RemoteSize())
				check(children.Disconnect(ctx))
			})
		}
		all.Wait()
	},
	"partner": func(world *mpi.Comm, _ []string) { together(world.Session().Parent(), true) },
	"idle":    func(world *mpi.Comm, _ []string) { check(world.Session().Parent().Disconnect(ctx)) },

	"server": func(world *mpi.Comm, args []string) {
		s, port := world.Session(), ""
		if world.Rank() == 0 {
			port = must(s.OpenPort(nil))
			check(s.PublishName(args[0], port))
			fmt.Println("published")
		}
		clients := must(world.Accept(ctx, port, 0))
		say(world, "together", together(clients, false))
		check(clients.Disconnect(ctx))
	},
	"client": func(world *mpi.Comm, args []string) {
		server := must(world.Connect(ctx, must(world.Session().LookupName(args[0])), 0))
		say(world, "together", together(server, true))
		check(server.Disconnect(ctx))
	},

	"bereaved": func(world *mpi.Comm, _ []string) {
		children := must(world.Spawn(ctx, 0, self(2, "mortal")))
		_, err := children.Recv(mpi.Buffer{}, 1, 0)
		left := must(children.Shrink())
		for world.Rank() == 0 && world.Session().PublishName(service(), "of the heir") != nil { // until the launcher knows
			time.Sleep(time.Millisecond)
		}
		say(world, errors.Is(err, mpi.ErrProcFailed), children.Failed(), "together", together(left, false))
	},
	"mortal": func(world *mpi.Comm, _ []string) {
		if world.Rank() == 1 {
			check(world.Session().PublishName(service(), "of the dead"))
			check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
		together(must(world.Session().Parent().Shrink()), true)
	},

	// One child comes and goes, and the next is stuck.
	"successor": func(world *mpi.Comm, _ []string) {
		check(must(world.Spawn(ctx, 0, self(1, "idle"))).Disconnect(ctx))
		must(must(world.Spawn(ctx, 0, self(1, "stuck"))).Recv(mpi.Buffer{}, 0, 7))
	},

	// Parent and child wait for each other.
	"stuck": func(world *mpi.Comm, _ []string) {
		other := world.Session().Parent()
		if other == nil {
			other = must(world.Spawn(ctx, 0, self(1, "stuck")))
			check(other.SetName("children"))
			fmt.Println("spawned")
		}
		must(other.Recv(mpi.Buffer{}, 0, 7))
	},

	// It prints what the process holds after a tenth of the rounds, and after all.
	"rounds": func(world *mpi.Comm, args []string) {
		rounds := must(strconv.Atoi(args[0]))
		for round := 1; round <= rounds; round++ {
			check(must(world.Spawn(ctx, 0, self(2, "idle"))).Disconnect(ctx))
			if round == rounds/10 || round == rounds {
				time.Sleep(500 * time.Millisecond) // for the last children to end
				var memory runtime.MemStats
				runtime.GC()
				runtime.GC()
				runtime.ReadMemStats(&memory)
				say(world, len(must(os.ReadDir("/dev/fd"))), runtime.NumGoroutine(), memory.HeapAlloc)
			}
		}
	},
}

// together merges two groups, and returns the number of their ranks as a window has counted them.
func together(inter *mpi.Comm, high bool) int {
	all := must(inter.Merge(high))
	defer func() { check(all.Free()) }()
	count, one := []int{0}, 1
	w := must(mpi.WinCreate(all, mpi.Slice(count), nil))
	check(w.Fence())
	check(w.Accumulate(mpi.Ptr(&one), mpi.Target{Rank: all.Size() - 1}, mpi.Sum))
	check(w.Fence())
	check(w.Free())
	return must(mpi.AllreduceOne(all, count[0], mpi.Max))
}
