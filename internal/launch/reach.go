package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/launch/ras"
)

// A route is a way to run a script on another host.
type route struct {
	command []string // the script is still to follow
	environ []string // of the command; nil is the launcher's
	shell   bool     // it hands its last argument to a shell, as ssh does
	rankEnv []string // what the host's ranks get of the launcher's environment by no other way
}

// routeTo chooses srun for a node of a Slurm allocation, and the remote shell for any other host.
func (j *Job) routeTo(h place.Host) (route, error) {
	switch starters := j.Settings.Starters; {
	case j.Allocation.System == ras.Slurm && j.Allocation.Has(h.Name) && starters.Allows(plm.BySlurm):
		return j.srunRoute(h)
	case starters.Allows(plm.ByShell):
		return j.shellRoute(h)
	default:
		return route{}, fmt.Errorf("cannot reach %s, since the parameter plm is %s", h.Name, starters)
	}
}

func (j *Job) shellRoute(h place.Host) (route, error) {
	settings := j.Settings
	at := slices.IndexFunc(settings.Agents, func(agent []string) bool {
		_, err := exec.LookPath(agent[0])
		return err == nil
	})
	if at < 0 {
		return route{}, fmt.Errorf("cannot reach other hosts without %s: install it, or set plm_rsh_agent", settings.Agents[0][0])
	}
	r := route{command: slices.Concat(settings.Agents[at], settings.AgentArgs), shell: true}
	if h.Port != 0 {
		r.command = append(r.command, "-p", strconv.Itoa(h.Port))
	}
	if filepath.Base(r.command[0]) == "ssh" {
		// No terminal to mangle the link, and a host that vanishes is noticed. The user's -o, being earlier, wins.
		r.command = append(r.command, "-T", "-x", "-o", "ServerAliveInterval=15")
	}
	r.command = append(r.command, h.Name)
	// A batch script sets up its environment for all of its hosts, and the batch systems' own launchers pass it on.
	if (settings.ForwardEnv || j.Allocation.Batch) && !j.KeepEnv {
		r.rankEnv = slices.DeleteFunc(os.Environ(), func(entry string) bool {
			return among(entry, ofTheLogin) || j.Allocation.Batch && among(entry, ofTheNode)
		})
	}
	return r, nil
}

// Names of variables. A final * stands for any ending.
const (
	ofTheLogin = "HOST HOSTNAME HOME USER LOGNAME PWD OLDPWD SHLVL _ DISPLAY XAUTHORITY SSH_* XDG_* KRB5CCNAME TMPDIR TMP"
	ofTheNode  = "CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK SLURMD_NODENAME SLURM_NODEID SLURM_CPUS_ON_NODE PBS_NODENUM"

	// These would make srun shape an agent's step as the job's tasks are, with a part of the node's CPUs or devices.
	shapingTasks = `SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_GPUS SLURM_GPUS_PER_TASK SLURM_NTASKS_PER_*
		SLURM_DISTRIBUTION SLURM_HOSTFILE SLURM_ARBITRARY_NODELIST SLURM_EXACT SLURM_EXCLUSIVE`
	// These would bind the agent, or disturb its link.
	shapingSteps = "SLURM_CPU_BIND* SLURM_MEM_BIND* SLURM_GPU_BIND SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE"
	// srun sets these for its step of one task, but a rank expects the job's.
	ofTheJob = "SLURM_NTASKS SLURM_NPROCS SLURM_NNODES SLURM_JOB_NUM_NODES SLURM_NODELIST SLURM_TASKS_PER_NODE"
)

func among(entry, names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		stem, open := strings.CutSuffix(name, "*")
		return strings.HasPrefix(entry, name+"=") || open && strings.HasPrefix(entry, stem)
	})
}

// srunRoute starts a step of one task, so that each agent has a link of its own and may be lost alone.
// The step has all that the job has on the node, and shares it with any other.
func (j *Job) srunRoute(h place.Host) (route, error) {
	if _, err := exec.LookPath("srun"); err != nil {
		return route{}, errors.New("cannot reach the other nodes of the Slurm allocation without srun: put it in PATH, or use ssh with --mca plm rsh")
	}
	r := route{command: slices.Concat([]string{
		"srun", "--nodes=1", "--ntasks=1", "--nodelist=" + h.Name, "--overlap", "--mpi=none", "--cpu-bind=none", "--export=ALL", "--job-name=mpirun-go",
	}, j.Settings.SrunArgs)}
	for _, entry := range os.Environ() {
		if among(entry, shapingTasks) || among(entry, ofTheJob) {
			r.rankEnv = append(r.rankEnv, entry)
		}
		if !among(entry, shapingTasks) && !among(entry, shapingSteps) {
			r.environ = append(r.environ, entry)
		}
	}
	index := slices.IndexFunc(j.Allocation.Hosts, func(node place.Host) bool { return node.Name == h.Name })
	r.rankEnv = append(r.rankEnv, fmt.Sprint("SLURM_NODEID=", index))
	return r, nil
}

func (r route) commandFor(script string) *exec.Cmd {
	words := []string{"/bin/sh", "-c", script}
	if r.shell {
		words = []string{"sh -c " + shellQuote(script)}
	}
	cmd := exec.Command(r.command[0], slices.Concat(r.command[1:], words)...)
	cmd.Env = r.environ
	return cmd
}
