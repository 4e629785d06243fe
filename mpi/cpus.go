package mpi

import (
	"os"
	"runtime"
	"slices"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// CPUs returns how many CPUs the caller has to itself, and at least 1: the right
// n for Threads, or for a pool of workers. All ranks of c call it, and those on one
// host divide the CPUs that their bindings have in common, and a cgroup's quota. So
// call it on a communicator of all the ranks that will compute, such as World.
//
// runtime.NumCPU counts the CPUs of the other ranks too, and under mpirun-go
// GOMAXPROCS has one more for the library's own use.
func (c *Comm) CPUs() (int, error) {
	n, err := c.cpus()
	return n, c.report("CPUs", err)
}

func (c *Comm) cpus() (int, error) {
	all, err := c.everyone()
	if err != nil {
		return 0, err
	}
	s := c.session
	host, err := all.splitByHost()
	if err != nil {
		return 0, err
	}
	defer host.Free() //nolint:errcheck // it has no attributes

	own := s.binding().CPUs
	if len(own) == 0 { // the system does not tell, so all ranks have all
		for cpu := range runtime.NumCPU() {
			own = append(own, cpu)
		}
	}
	highest, err := AllreduceOne(host, slices.Max(own), Max)
	if err != nil {
		return 0, err
	}
	users := make([]int, highest+1)
	for _, cpu := range own {
		users[cpu] = 1
	}
	if err := host.Allreduce(InPlace, Slice(users), Sum); err != nil {
		return 0, err
	}
	return min(cpuShare(own, users, hw.Quota(os.DirFS("/"))/float64(host.Size())), runtime.GOMAXPROCS(0)), nil
}

func (c *Comm) splitByHost() (*Comm, error) {
	instance := c.session.instance
	if len(c.ties) == 0 {
		return c.Split(instance.Topology.Host(instance.Rank), 0)
	}
	// Each job numbers its hosts for itself.
	own, _ := os.Hostname() // ranks without one count as neighbours, and so take fewer CPUs
	names, err := AllgatherValue(c, own)
	if err != nil {
		return nil, err
	}
	return c.Split(slices.Index(names, own), 0)
}

// cpuShare is for a rank that may run on own, and for so many CPUs' worth of time. Users counts the ranks of each CPU.
func cpuShare(own, users []int, quota float64) int {
	const rounding = 1e-6 // three thirds make one
	share := 0.0
	for _, cpu := range own {
		share += 1 / float64(users[cpu])
	}
	return max(int(min(share, quota)+rounding), 1)
}
