package core

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"strconv"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// identity is that of an instance's own job.
type identity struct {
	name    string // the launcher's
	opening int    // how many instances its processes have had before
}

// ID differs from one opening to the next, as addresses do.
func (job identity) ID() proc.Job { return proc.Job(hash(strconv.Itoa(job.opening) + " " + job.name)) }

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

// keyPrefix keeps the openings apart in the launcher's store, which takes a key only once.
func (job identity) keyPrefix() string {
	if job.opening == 0 {
		return ""
	}
	return strconv.Itoa(job.opening) + "."
}

// Machine returns a text that is the same for processes that can meet on loopback.
func Machine() string {
	host, _ := os.Hostname() // each part only tells more machines apart
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	network, _ := os.Readlink("/proc/self/ns/net")
	return strconv.FormatUint(hash(host+string(boot)+network), 16)
}

// Roster is all that a process must know of a group to talk to it.
type Roster struct {
	Jobs    []Job
	Members []Contact
}

// Job is what the process table holds of one.
type Job struct {
	ID    proc.Job
	Nodes []int // of each rank
}

// Contact is a member of a group, with its process's addresses by the names of their BTLs.
type Contact struct {
	Name      proc.Name
	Thread    int
	Addresses map[string][]byte
}

// Introduce returns the contact of a member that is in this process. From now on the process
// listens for other jobs, and if otherHosts is set beyond loopback. It needs the lock.
func (j *Instance) Introduce(thread int, otherHosts bool) (Contact, error) {
	for _, e := range j.PMLs.Usable() {
		if _, grows := e.Component.(framework.Grower); e.Taken && !grows {
			return Contact{}, mpierr.New(mpierr.UnsupportedOperation, "pml %s serves only one job, for it is no framework.Grower; see the pml parameter", e.Name)
		}
	}
	addresses, err := j.Router.Introduce(otherHosts)
	return Contact{j.Procs.Name(j.Rank), thread, addresses}, err
}

// RosterOf adds their jobs to some contacts, which are in the process table.
func (j *Instance) RosterOf(members []Contact) Roster {
	r, seen := Roster{Members: members}, map[proc.Job]bool{}
	for _, m := range members {
		if seen[m.Name.Job] {
			continue
		}
		first, size := j.Procs.Span(m.Name.Job)
		nodes := make([]int, size)
		for rank := range nodes {
			nodes[rank] = j.Topology.Node(first + rank)
		}
		r.Jobs, seen[m.Name.Job] = append(r.Jobs, Job{m.Name.Job, nodes}), true
	}
	return r
}

// Admit enters a group in the process table, and returns its members. A process refuses the calls
// of one that it has not admitted, so both must have done so before either sends. It needs the lock.
func (j *Instance) Admit(r Roster) (ranks.List, error) {
	for _, job := range r.Jobs {
		if err := j.addJob(job); err != nil {
			return ranks.List{}, err
		}
	}
	if len(r.Members) == 0 {
		return ranks.List{}, mpierr.New(mpierr.Group, "the other group is empty")
	}
	members := make([]ranks.Member, len(r.Members))
	for i, m := range r.Members {
		peer, known := j.Procs.Peer(m.Name)
		if !known {
			return ranks.List{}, mpierr.New(mpierr.Group, "the other group holds %v, which none of its jobs has", m.Name)
		}
		if peer >= j.Size {
			j.Router.Directory.Learn(peer, m.Addresses)
		}
		members[i] = ranks.Member{Proc: peer, Thread: m.Thread}
	}
	return ranks.OfMembers(members), nil
}

func (j *Instance) addJob(job Job) error {
	if _, size := j.Procs.Span(job.ID); size > 0 {
		return nil
	}
	if _, err := j.addProcs(job.ID, len(job.Nodes)); err != nil {
		return mpierr.New(mpierr.Group, "%w", err)
	}
	j.addNodes(node.NewTopology(0, job.Nodes, node.Cut{}))
	j.Router.Grow(j.Procs.Len())
	for _, f := range j.frameworks() {
		f.stack().Grow(j.Procs.Len())
	}
	return nil
}
