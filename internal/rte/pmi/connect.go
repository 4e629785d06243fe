package pmi

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// TakenVariable tells a rank's children that the launcher's variables, which they inherit, were
// meant for the rank. It holds the rank's process id and the name of its launch.
const TakenVariable = "OMPI_GO_PMI_TAKEN"

// SocketVariable is mpirun-go's [inherit.Entry] for the socket at PMI_FD.
const SocketVariable = "OMPI_GO_PMI_SOCKET"

const dialTimeout = 30 * time.Second

// Connect joins the job that environ describes. It returns nil, nil when no launcher started this
// process, and an error under a launcher that offers no PMI-1.
//
// A process can join once. Connect takes the launcher's address out of the process's environment,
// so a program that a rank starts is a job of one.
func Connect(environ []string) (*Client, error) {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	var c *Client
	var err error
	switch {
	case env("PMI_FD") != "":
		c, err = adopt(env)
	case env("PMI_PORT") != "":
		c, err = dial(env)
	default:
		return nil, checkAlone(env)
	}
	if err != nil {
		return nil, err
	}
	c.spawned = env("PMI_SPAWNED") == "1"
	if err := errors.Join(c.handshake(), markTaken(env)); err != nil {
		_ = c.conn.Close()
		return nil, err
	}
	return c, nil
}

// Offered reports whether environ names a launcher to connect to.
func Offered(environ []string) bool {
	return inherit.Getenv(environ, "PMI_FD")+inherit.Getenv(environ, "PMI_PORT") != ""
}

func adopt(env func(string) string) (*Client, error) {
	var fd, rank, size int
	for _, v := range []struct {
		name string
		to   *int
	}{{"PMI_FD", &fd}, {"PMI_RANK", &rank}, {"PMI_SIZE", &size}} {
		n, err := strconv.ParseUint(env(v.name), 10, 31)
		if err != nil {
			return nil, fmt.Errorf("the launcher set %s to %q, which is not a number", v.name, env(v.name))
		}
		*v.to = int(n)
	}
	if err := checkPlace(rank, size); err != nil {
		return nil, err
	}
	socket, err := openSocket(fd, env(SocketVariable))
	if err != nil {
		return nil, fmt.Errorf("PMI_FD names the launcher's socket, but %w: a wrapper between the launcher and "+
			"this program must keep it open; to run alone, unset PMI_FD, PMI_RANK and PMI_SIZE", err)
	}
	c := newClient(socket)
	c.rank, c.size = rank, size
	return c, nil
}

func openSocket(fd int, entry string) (*os.File, error) {
	if named, same, err := inherit.ParseEntry(entry); err == nil && named == fd && !same {
		return nil, fmt.Errorf("descriptor %d is no longer that socket", fd)
	}
	return inherit.Socket(fd, "pmi")
}

// dial reaches Hydra's -pmi-port server, which tells the rank and size itself.
func dial(env func(string) string) (*Client, error) {
	id, err := strconv.Atoi(env("PMI_ID"))
	if err != nil {
		return nil, fmt.Errorf("the launcher set PMI_PORT, but PMI_ID is %q, which is not a number", env("PMI_ID"))
	}
	conn, err := net.DialTimeout("tcp", env("PMI_PORT"), dialTimeout)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the launcher at PMI_PORT: %w", err)
	}
	c := newClient(conn)
	if err := c.introduce(id); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) introduce(id int) error {
	if _, err := c.must("cmd=initack pmiid="+strconv.Itoa(id), "initack"); err != nil {
		return err
	}
	settings := message{"cmd": "set"}
	for range 3 {
		m, err := c.receive("set")
		if err != nil {
			return err
		}
		for key, value := range m {
			settings[key] = value
		}
	}
	var rankErr, sizeErr error
	c.rank, rankErr = settings.number("rank")
	c.size, sizeErr = settings.number("size")
	if err := errors.Join(rankErr, sizeErr); err != nil {
		return err
	}
	return checkPlace(c.rank, c.size)
}

// MaxRanks bounds the size of a job, and so the tables that a launcher's word makes a rank allocate.
const MaxRanks = 1 << 24

func checkPlace(rank, size int) error {
	if rank < 0 || rank >= size || size > MaxRanks {
		return fmt.Errorf("the launcher calls this process rank %d of %d; a job has 1 to %d ranks, numbered from 0",
			rank, size, MaxRanks)
	}
	return nil
}

// checkAlone keeps N processes of a launcher that offers no PMI-1 from becoming N jobs of one.
func checkAlone(env func(string) string) error {
	if pid, launch, ok := strings.Cut(env(TakenVariable), ","); ok {
		if pid == strconv.Itoa(os.Getpid()) {
			return errors.New("this process has already joined its job, and a launcher lets it join only once")
		}
		if launch == launchName(env) {
			return nil
		}
	}
	several := func(name string) bool { return env(name) != "" && env(name) != "1" }
	switch {
	// A batch script has SLURM_NTASKS too, but only what srun starts has a step.
	case several("SLURM_STEP_NUM_TASKS"), isSlurmStep(env("SLURM_STEP_ID")) && env("SLURM_STEP_NUM_TASKS") == "" && several("SLURM_NTASKS"):
		return errors.New("srun started this program without PMI-1, so its ranks cannot find each other: use srun --mpi=pmi2")
	case several("OMPI_COMM_WORLD_SIZE"):
		return errors.New("the launcher (Open MPI's mpirun?) offers no PMI-1, so the ranks cannot find each other: use mpirun-go")
	case env("PMIX_RANK") != "" && env("OMPI_COMM_WORLD_SIZE") != "1" && env("SLURM_STEP_NUM_TASKS") != "1":
		return errors.New("the launcher offers PMIx but no PMI-1, so the ranks cannot find each other: use mpirun-go or srun --mpi=pmi2")
	case several("PMI_SIZE"):
		return errors.New("the launcher set PMI_SIZE but neither PMI_FD nor PMI_PORT, so the ranks cannot find each other: " +
			"use mpirun-go or srun --mpi=pmi2")
	}
	return nil
}

// isSlurmStep is false for the batch and interactive pseudo-steps, whose numbers are near 2^32.
func isSlurmStep(id string) bool {
	_, err := strconv.ParseUint(id, 10, 31)
	return err == nil
}

// launchName changes when a rank's child is itself a launcher that starts processes anew.
func launchName(env func(string) string) string {
	return env("SLURM_JOB_ID") + "." + env("SLURM_STEP_ID") + "." + env("PMIX_NAMESPACE")
}

func markTaken(env func(string) string) error {
	if os.Getenv("PMI_FD") != env("PMI_FD") || os.Getenv("PMI_PORT") != env("PMI_PORT") {
		return nil // The caller made its own environment, which no child inherits.
	}
	return errors.Join(os.Unsetenv("PMI_FD"), os.Unsetenv("PMI_PORT"), os.Unsetenv(SocketVariable),
		os.Setenv(TakenVariable, strconv.Itoa(os.Getpid())+","+launchName(env)))
}
