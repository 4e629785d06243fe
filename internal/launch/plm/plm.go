// Package plm declares the launcher's own parameters, under Open MPI's names. It is apart from the
// launcher so that the library and ompi-info-go know them too.
package plm

import (
	"errors"
	"strings"
	"time"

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
}

// Declare declares the launcher's parameters in set and returns their values.
func Declare(set *mca.Set) Settings {
	const forever = int(24 * time.Hour)
	var s Settings
	rsh := set.Scope("plm", "rsh", "ssh")
	agents := rsh.String("agent", "ssh",
		"Command with which mpirun-go reaches other hosts, with any options. Of several separated by \" : \", the first that exists is used.",
		mca.Level(2))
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
