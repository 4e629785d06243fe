// Package ras reads the allocation that a batch system has made for the job, as Open MPI's framework of that name does.
package ras

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
)

// A System is a batch system.
type System struct {
	Name    string // of its component
	Aliases []string
	Title   string

	// read returns nil outside a job of the system's.
	read func(getenv func(string) string) ([]place.Host, error)
}

// Systems returns those that are known. Where one poses as another, as Slurm can as PBS, the real one comes first.
func Systems() []System {
	return []System{
		{Name: Slurm, Title: "Slurm", read: readSlurm},
		{Name: "pbs", Aliases: []string{"tm"}, Title: "PBS", read: readPBS},
		{Name: "lsf", Title: "LSF", read: readLSF},
		{Name: "gridengine", Title: "Grid Engine", read: readGridEngine},
	}
}

// An Allocation is the hosts and slots of a batch job. The zero Allocation is none.
type Allocation struct {
	System string // its name
	place.Pool
}

// Read returns the allocation of the first allowed system that the process runs under.
func Read(getenv func(string) string, allowed func(system string) bool) (Allocation, error) {
	for _, system := range Systems() {
		if !allowed(system.Name) {
			continue
		}
		source := "the " + system.Title + " allocation"
		hosts, err := system.read(getenv)
		if err != nil {
			return Allocation{}, fmt.Errorf("%s: %w (--mca ras ^%s ignores it)", source, err, system.Name)
		}
		if hosts != nil {
			hosts = place.Merge(hosts)
			return Allocation{system.Name, place.Pool{Source: source, Hosts: hosts, Batch: true, Here: here(hosts, getenv)}}, nil
		}
	}
	return Allocation{}, nil
}

// here returns the batch system's name for this host, which may have a domain that the host's own lacks.
func here(hosts []place.Host, getenv func(string) string) string {
	own := cmp.Or(getenv("SLURMD_NODENAME"), place.DisplayName(place.Localhost))
	at := slices.IndexFunc(hosts, func(h place.Host) bool { return strings.EqualFold(h.Name, own) })
	if at < 0 {
		at = slices.IndexFunc(hosts, func(h place.Host) bool { return strings.EqualFold(place.ShortName(h.Name), place.ShortName(own)) })
	}
	if at < 0 {
		return ""
	}
	return hosts[at].Name
}

// readPBS serves PBS Professional, OpenPBS and Torque, whose file has a line for each slot.
func readPBS(getenv func(string) string) ([]place.Host, error) {
	if getenv("PBS_JOBID") == "" || getenv("PBS_NODEFILE") == "" {
		return nil, nil
	}
	return readFile("file of PBS_NODEFILE", getenv("PBS_NODEFILE"), oneSlot)
}

func readLSF(getenv func(string) string) (hosts []place.Host, err error) {
	if getenv("LSB_JOBID") == "" {
		return nil, nil
	}
	variable, words, read := "LSB_MCPU_HOSTS", 2, countedSlots
	if getenv(variable) == "" {
		if path := getenv("LSB_DJOB_HOSTFILE"); path != "" {
			return readFile("file of LSB_DJOB_HOSTFILE", path, oneSlot)
		}
		variable, words, read = "LSB_HOSTS", 1, oneSlot
	}
	for item := range slices.Chunk(strings.Fields(getenv(variable)), words) {
		host, err := read(item)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// readGridEngine reads lines of a host, its slots, the queue and the processors. A host has a line for each queue.
func readGridEngine(getenv func(string) string) ([]place.Host, error) {
	if getenv("JOB_ID") == "" || getenv("PE_HOSTFILE") == "" {
		return nil, nil
	}
	return readFile("file of PE_HOSTFILE", getenv("PE_HOSTFILE"), countedSlots)
}

func oneSlot(words []string) (place.Host, error) { return place.NewHost(words[0], 1) }

func countedSlots(words []string) (place.Host, error) {
	if len(words) < 2 {
		return place.Host{}, fmt.Errorf("%.60q has no number of slots after it", words[0])
	}
	slots, err := place.ParseCount(words[1])
	if err != nil {
		return place.Host{}, fmt.Errorf("the slots of %.60s: %w", words[0], err)
	}
	return place.NewHost(words[0], slots)
}

func readFile(kind, path string, read func(words []string) (place.Host, error)) (hosts []place.Host, err error) {
	err = place.ReadLines(kind, path, func(_, line string) error {
		host, err := read(strings.Fields(line))
		hosts = append(hosts, host)
		return err
	})
	if err == nil && hosts == nil {
		err = fmt.Errorf("%s %w", path, place.ErrNoHost)
	}
	return hosts, err
}
