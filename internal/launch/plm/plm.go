// Package plm declares the launcher's own parameters, under Open MPI's names. It is apart from the
// launcher so that the library and ompi-info-go know them too.
package plm

import (
	"errors"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Settings are the launcher's parameters.
type Settings struct {
	Agents         [][]string // remote shells with their options; the first that exists is used
	AgentArgs      []string
	ConnectTimeout time.Duration
	KillGrace      time.Duration
	OutputTimeout  time.Duration
	LibraryPath    string
	Recovery       bool // ranks read this one too

	Starters   mca.Selection // of BySlurm and ByShell
	SrunArgs   []string
	ForwardEnv bool // ranks on other hosts get the launcher's whole environment
	DryRun     bool // place the ranks, and start none
	Quiet      bool

	Hosts     Hosts
	Placement place.Directives
	Output    Output
	Display   Display
}

// The ways to start agents on other hosts.
const (
	BySlurm = "slurm"
	ByShell = "rsh"
)

// Declare declares the launcher's parameters in set and returns their values.
func Declare(set *mca.Set) Settings {
	const forever = int(24 * time.Hour)
	s := Settings{Hosts: declareHosts(set), Placement: declarePlacement(set), Output: declareOutput(set), Display: declareDisplay(set)}
	s.Starters = set.Scope("plm", "").Components("", []mca.KnownComponent{{Name: BySlurm}, {Name: ByShell, Aliases: []string{"ssh"}}, {Name: "isolated"}},
		"How mpirun-go may reach other hosts: with srun, with plm_rsh_agent, or if isolated not at all.", mca.Level(3))
	s.SrunArgs = strings.Fields(set.Scope("plm", BySlurm).String("args", "", "More arguments for srun, separated by spaces.", mca.Level(3)))
	orte := set.Scope("orte", "")
	s.ForwardEnv = set.Scope("prte", "").Bool("fwd_environment", false, "Pass the whole environment on to other hosts, as -genvall does.", mca.Level(3))
	s.DryRun = orte.Bool("do_not_launch", false, "Show where the ranks would run, and start none, as --do-not-launch does.", mca.Level(3))
	s.Quiet = orte.Bool("execute_quiet", false, "Leave out mpirun-go's warnings at the start, as --quiet does.", mca.Level(3), mca.AlsoNamed("prte_execute_quiet"))
	rsh := set.Scope("plm", "rsh", "ssh")
	agents := rsh.String("agent", "ssh",
		"Command with which mpirun-go reaches other hosts, with any options. Of several separated by \" : \", the first that exists is used.",
		mca.Level(2), mca.AlsoNamed("orte_rsh_agent", "prte_ssh_agent"))
	for _, agent := range strings.Split(agents, " : ") {
		if words := strings.Fields(agent); len(words) > 0 {
			s.Agents = append(s.Agents, words)
		}
	}
	if len(s.Agents) == 0 {
		rsh.Reject("agent", errors.New("it must name a command, such as ssh"))
	}
	s.AgentArgs = strings.Fields(rsh.String("args", "", "More arguments for plm_rsh_agent, separated by spaces.", mca.Level(2)))
	s.ConnectTimeout = rsh.Duration("timeout", time.Minute,
		"How long mpirun-go waits for another host to answer at the start.",
		mca.Level(3), mca.Range(int(time.Millisecond), forever))
	odls := set.Scope("odls", "base")
	s.KillGrace = odls.Duration("sigkill_timeout", 2*time.Second,
		"How long ranks have to end after a signal before mpirun-go kills them.",
		mca.Level(3), mca.Range(0, forever))
	s.OutputTimeout = odls.Duration("output_timeout", 30*time.Second,
		"How long the children of ranks, such as output filters, may hold the job's output after their host's last rank has ended. Then mpirun-go kills and names them.",
		mca.Level(3), mca.Range(0, forever))
	s.Recovery = set.Scope("mpi", "").Bool("ft_enable", false,
		"Let the job outlive a rank: mpirun-go keeps the others running, and their Finalize succeeds. --enable-recovery sets it.",
		mca.Level(3), mca.Uniform())
	s.LibraryPath = set.Scope("abi", "").String("library_path", "",
		"The folder of the C libraries that mpirun-go preloads. By default they are looked for beside mpirun-go, and then in ../lib.",
		mca.Level(2))
	return s
}
