package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// A trial is a line of testdata/command-lines.txt, which Open MPI 5 takes, in a folder with the files that such lines name.
type trial struct {
	*testing.T
	line, dir string
}

// The effect of a line is judged by runs of it.
type effect func(trial)

// command prepares the line with a shell script as its program, and with more options before it.
func (c trial) command(script string, options ...string) *e2e.Cmd {
	writeFile(c.T, filepath.Join(c.dir, "PROG"), "#!/bin/sh\n"+script+"\n")
	agent, _ := filepath.Abs("testdata/fakessh")
	return mpirunIn(c.T, c.dir, strings.Join(options, " ")+" "+c.line).Setenv("OMPI_MCA_plm_rsh_agent=" + agent)
}

// prints wants these lines from the script, and no complaint.
func prints(script string, lines ...string) effect {
	return func(c trial) {
		if r := c.command(script).Run().OK().Prints(lines...); r.Stderr != "" {
			c.Error(r)
		}
	}
}

// places wants a placement on the pretend hosts a and b, and on this host the bindings that are reported.
func places(want string) effect {
	return func(c trial) {
		if got := placed(c.T, c.command("", "--host a:8,b:8,localhost:8").Setenv(pretend).Run().OK()); got != want {
			c.Errorf("got %s, want %s", got, want)
		}
		topology := realTopology(c.T)
		r := c.command("echo $PMI_RANK "+affinity, "--report-bindings").Run().OK()
		for _, line := range r.Lines() {
			rank, list, _ := strings.Cut(line, " ")
			cpus, _ := hw.ParseList(list)
			if strings.Contains(want, ":") {
				r.Exits(0, fmt.Sprintf("Rank %s bound to %s\n", rank, topology.Describe(cpus)))
			} else if len(cpus) != len(topology.CPUs) {
				c.Errorf("rank %s is bound\n%s", rank, r)
			}
		}
		if r.Stdout == "" {
			c.Error(r)
		}
	}
}

// shows wants standard output and standard error to match.
func shows(stdout, stderr string) effect {
	return func(c trial) {
		r := c.command("echo out; echo err >&2").Run().OK()
		if !regexp.MustCompile(stdout).MatchString(r.Stdout) || !regexp.MustCompile(stderr).MatchString(r.Stderr) {
			c.Errorf("want %q and %q\n%s", stdout, stderr, r)
		}
	}
}

// takes wants an MPI job whose ranks get the parameters, as a wrapper does, and reach each other by a BTL.
func takes(btl, variables, values string) effect {
	return func(c trial) {
		script := "echo " + variables + "; exec " + e2e.Build(c.T, "./internal/launch/testdata/ring")
		r := c.command(script).Setenv("OMPI_MCA_btl_base_verbose=1").Run().Exits(0, "msg=taken framework=btl component="+btl+" rank=0 peer=1")
		if strings.Count(r.Stdout, values+"\n") != 2 || strings.Contains(r.Stderr, "warning") {
			c.Error(r)
		}
	}
}

func all(effects ...effect) effect {
	return func(c trial) {
		for _, e := range effects {
			e(c)
		}
	}
}

// onOneSlot gives a line's job a single slot.
func onOneSlot(c trial) *e2e.Cmd { return c.command("echo $PMI_RANK", "--host localhost:1") }

func overridesRefusal(c trial) {
	onOneSlot(c).Setenv("OMPI_MCA_rmaps_base_no_oversubscribe=1").Run().OK().Prints("0", "1", "2", "3")
}

const (
	tagged = `^(\[1,[01]\]<stdout>: out\n){2}$`
	jobMap = `(?s)JOB MAP.*Num procs: 2\n +App: 0 Process rank: 0 Bound: N/A\n +App: 0 Process rank: 1 Bound: N/A\n=+\nout\nout\n$`
	date   = `\[\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}\]`
)

func effects() map[string]effect {
	pinned := places(".:c1 .:c0")
	return map[string]effect{
		"-np 2 PROG":                       prints("echo $PMI_RANK/$PMI_SIZE", "0/2", "1/2"),
		"-np 2 --hostfile hosts PROG":      prints("echo $PMI_RANK $HOST", "0 a", "1 b"),
		"-np 2 -machinefile nodefile PROG": prints("echo $PMI_RANK $HOST", "0 c", "1 c"),
		"-npernode 2 PROG":                 places("a a b b . ."),
		"-np 2 -x FOO=1 -x PATH PROG": func(c trial) {
			want := "1 " + os.Getenv("PATH") + ":/more"
			c.command("echo $FOO $PATH", "--host a:2").Setenv("PATH="+want[2:]).Run().OK().Prints(want, want)
		},
		"-np 2 -x NOT_SET_ANYWHERE PROG": func(c trial) {
			c.command("echo ${NOT_SET_ANYWHERE-unset}").Run().Exits(0, "warning: -x NOT_SET_ANYWHERE: the variable is not set").Prints("unset", "unset")
		},
		"-np 1 PROG a : -np 1 PROG b":                                prints("echo $PMI_RANK/$PMI_SIZE $1", "0/2 a", "1/2 b"),
		"-np 2 --bind-to core PROG":                                  places("a:c0 a:c1"),
		"-np 2 --bind-to socket --map-by socket PROG":                places("a:c0-3 a:c4-7"),
		"-np 2 --map-by core --bind-to core PROG":                    places("a:c0 a:c1"),
		"-np 1 --map-by socket:PE=2 PROG":                            places("a:c0-1"),
		"-np 1 --map-by node:PE=2 --bind-to core PROG":               places("a:c0-1"),
		"--map-by ppr:1:node:pe=2 PROG":                              places("a:c0-1 b:c0-1 .:c0-1"),
		"-np 4 --map-by :OVERSUBSCRIBE PROG":                         overridesRefusal,
		"-np 4 --oversubscribe --bind-to core:overload-allowed PROG": all(places("a:c0 a:c1 a:c2 a:c3"), overridesRefusal, prints("true")),
		"-np 2 --mca pml ob1 --mca btl ^openib PROG":                 takes("shm", "$OMPI_MCA_pml $OMPI_MCA_btl", "ob1 ^openib"),
		"-np 2 -mca btl self,vader,tcp -mca btl_tcp_if_include lo PROG": func(c trial) {
			realTopology(c.T) // Only Linux calls it lo.
			takes("shm", "$OMPI_MCA_btl $OMPI_MCA_btl_tcp_if_include", "self,vader,tcp lo")(c)
		},
		"-np 2 --mca coll_hcoll_enable 0 --mca mpi_warn_on_fork 0 PROG": takes("shm", "$OMPI_MCA_coll_hcoll_enable $OMPI_MCA_mpi_warn_on_fork", "0 0"),
		"-np 2 --tag-output PROG":                        shows(tagged, `\[1,1\]<stderr>: err\n`),
		"-np 2 --report-bindings --bind-to core PROG":    all(places("a:c0 a:c1"), shows(`^out\nout\n$`, `^\[\S+\] Rank 0 bound to package\[0\]\[core:L0\]\n`)),
		"-np 2 --display-map PROG":                       shows(jobMap, `^err\nerr\n$`),
		"-np 2 --display map,bindings PROG":              shows(jobMap, `^\[\S+\] Rank 0 is not bound\n\[\S+\] Rank 1 is not bound\n`),
		"-np 2 --display-allocation PROG":                shows(`^=+ +ALLOCATED NODES +=+\n +\S+: slots=[1-9]\d* max_slots=0\n=+\nout\nout\n$`, ""),
		"--map-by ppr:2:socket PROG":                     places("a:c0-3 a:c0-3 a:c4-7 a:c4-7 b:c0-3 b:c0-3 b:c4-7 b:c4-7 .:c0-3 .:c0-3 .:c4-7 .:c4-7"),
		"--map-by ppr:1:socket:pe=2 --bind-to core PROG": places("a:c0-1 a:c4-5 b:c0-1 b:c4-5 .:c0-1 .:c4-5"),
		"--map-by ppr:1:numa PROG":                       places("a:c0-1 a:c2-3 a:c4-5 a:c6-7 b:c0-1 b:c2-3 b:c4-5 b:c6-7 .:c0-1 .:c2-3 .:c4-5 .:c6-7"),
		"--map-by ppr:1:core PROG": places("a:c0 a:c1 a:c2 a:c3 a:c4 a:c5 a:c6 a:c7 b:c0 b:c1 b:c2 b:c3 b:c4 b:c5 b:c6 b:c7 " +
			".:c0 .:c1 .:c2 .:c3 .:c4 .:c5 .:c6 .:c7"),
		"-np 2 --map-by l3cache PROG":  places("a:c0-1 a:c2-3"),
		"-np 2 --bind-to l3cache PROG": places("a:c0-1 a:c2-3"),
		"-np 2 --map-by socket:span PROG": all(func(c trial) {
			c.line = strings.Replace(c.line, "-np 2", "-np 5", 1) // Two ranks do not get beyond the first host.
			if got := placed(c.T, c.command("", "--host a:8,b:8").Setenv(pretend).Run().OK()); got != "a:c0-3 a:c4-7 b:c0-3 b:c4-7 a:c0-3" {
				c.Errorf("five ranks are on %s", got)
			}
		}, places("a:c0-3 a:c4-7")),
		"-np 2 --map-by core --rank-by slot PROG":    places("a:c0 a:c1"),
		"-npersocket 2 PROG":                         places("a:c0-3 a:c0-3 a:c4-7 a:c4-7 b:c0-3 b:c0-3 b:c4-7 b:c4-7 .:c0-3 .:c0-3 .:c4-7 .:c4-7"),
		"-pernode PROG":                              places("a b ."),
		"-np 2 --cpu-set 0,1 PROG":                   places("a:c0-1 a:c0-1"),
		"-np 2 --map-by pe-list=0,1:ordered PROG":    places("a:c0 a:c1"),
		"-np 2 --rankfile rankfile PROG":             pinned,
		"-np 2 --map-by rankfile:file=rankfile PROG": pinned,
		"--app appfile":                              prints(`echo "$PMI_RANK/$PMI_SIZE $1 $V"`, "0/3 one ", "1/3 two words v", "2/3 two words v"),
		"-np 2 --output-filename out PROG": func(c trial) {
			writeFile(c.T, filepath.Join(c.dir, "out.1.1.out"), "of an earlier run\n")
			c.command("echo out $PMI_RANK; echo err >&2").Run().Exits(0, "err\nerr\n").Prints("out 0", "out 1")
			for name, want := range map[string]string{"out.1.0.out": "out 0\n", "out.1.1.out": "out 1\n", "out.1.1.err": "err\n"} {
				if got := readFile(c.T, c.dir, name); got != want {
					c.Errorf("%s has %q", name, got)
				}
			}
		},
		"-np 2 --output tag PROG":                                              shows(tagged, `\[1,0\]<stderr>: err\n`),
		"-np 2 --timestamp-output PROG":                                        shows(`^(`+date+`<stdout>: out\n){2}$`, `^(`+date+`<stderr>: err\n){2}$`),
		"-np 2 --merge-stderr-to-stdout PROG":                                  prints("echo out; echo err >&2", "out", "out", "err", "err"),
		"-np 2 --timeout 20 --report-state-on-timeout --get-stack-traces PROG": reportsAtTimeout,
		"-np 2 -v PROG": shows(`^out\nout\n$`, `mpirun-go: placed 2 ranks; hosts in use: 1 of 1\n`),
		"-np 2 --nooversubscribe PROG": func(c trial) {
			onOneSlot(c).Run().Exits(1, "2 ranks do not fit").Prints()
			c.command("echo $PMI_RANK", "--host localhost:2").Run().OK().Prints("0", "1")
		},
		"-np 2 --with-ft ulfm PROG": func(c trial) {
			r := c.command("exec "+e2e.Build(c.T, "./mpi/testdata/mortal")+" wait kill 1").Run().Exits(0, "the job goes on")
			if !strings.Contains(r.Stdout, "failed:") {
				c.Errorf("want the survivor to hear of the death\n%s", r)
			}
		},
		"-np 2 --report-pid pid PROG": func(c trial) {
			job := c.command("cat pid")
			r := job.Run().OK()
			r.Prints(fmt.Sprint(job.Process.Pid), fmt.Sprint(job.Process.Pid))
		},
	}
}

func reportsAtTimeout(c trial) {
	prints("echo in time", "in time", "in time")(c)
	line := c.line
	for limit := 250 * time.Millisecond; ; limit *= 2 { // until there is time for Init
		c.line = strings.Replace(line, "20", limit.String(), 1)
		r := c.command("exec "+e2e.Build(c.T, "./internal/launch/testdata/idle")).Run().Exits(110, "when its ranks were here")
		if !regexp.MustCompile(`in Init|called Init`).MatchString(r.Stderr) || limit > e2e.Patience {
			r.Exits(110, "the stacks of rank 0:\ngoroutine ", "the stacks of rank 1:\ngoroutine ", "idle/main.go:")
			return
		}
	}
}

func TestEveryCommandLineHasItsEffect(t *testing.T) {
	t.Parallel()
	effects := effects()
	for line := range strings.Lines(readFile(t, "testdata/command-lines.txt")) {
		line = strings.TrimSpace(line)
		t.Run(line, func(t *testing.T) {
			if effects[line] == nil {
				t.Fatal("no effect is stated")
			}
			effects[line](trial{t, line, folderOf(t,
				"hosts", "a slots=1\nb slots=4\n", "nodefile", "c\nc\nd\nd\n", "rankfile", "rank 0=localhost slot=1\nrank 1=localhost slot=0\n",
				"appfile", "# two programs\n-np 1 PROG one\n\n-np 2 -x V=v PROG 'two words' # and a comment\n")})
		})
	}
}
