package mpi

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/mpierr"
)

// SplitKind says by what SplitType splits.
type SplitKind int

// The kinds of split. Undefined is one too.
const (
	// TypeShared joins the ranks that can share memory: those of one node. Where
	// shared memory is off, each rank is alone.
	TypeShared SplitKind = iota + 1

	// TypeHWGuided joins the ranks of a node that are bound inside the same part
	// of it. The hint mpi_hw_resource_type names the kind of part: node, package,
	// die, numanode, l3cache, l2cache, l1cache, core or hwthread. Its value
	// mpi_shared_memory asks for TypeShared.
	TypeHWGuided

	// TypeHWUnguided is TypeHWGuided by the largest kind of part that does not
	// hold all the ranks. It sets mpi_hw_resource_type to that kind, in the new
	// communicator's hints and in the caller's Info, unless that is nil.
	TypeHWUnguided

	// TypeResourceGuided is the same as TypeHWGuided.
	TypeResourceGuided

	// TypeNeighborhood joins all ranks if they see the same directory under the
	// name that the hint nbhd_common_dirname gives, and otherwise those of a node.
	// It makes an entry there for a moment.
	TypeNeighborhood
)

const (
	resourceHint  = "mpi_hw_resource_type"
	directoryHint = "nbhd_common_dirname"
)

// SplitType is a Split by where the ranks run. All give the same kind, or
// Undefined to be left out. The result has info as its hints. It is nil for a rank
// that is left out or is not bound inside one part, and for all ranks if the hint
// that the kind needs is missing, unknown or not the same on all.
//
// An intercommunicator splits into intercommunicators, as with Split: a rank gets
// nil if no rank of the other group is in its part.
func (c *Comm) SplitType(kind SplitKind, key int, info Info) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	made, err := c.splitType(kind, key, info)
	return made, c.report("SplitType", err)
}

func (c *Comm) splitType(kind SplitKind, key int, info Info) (*Comm, error) {
	own := splitRecord{Digest: digest(kind)}
	if kind == Undefined {
		own.Color = Undefined
	}
	rest, err := c.split(own, nil)
	if rest == nil {
		return nil, err
	}
	defer rest.Free() //nolint:errcheck // it has no attributes

	all, err := rest.everyone()
	if err != nil {
		return nil, err
	}
	color, err := all.colorBy(kind, info)
	if err != nil {
		return nil, err
	}
	made, err := rest.split(splitRecord{Color: color.value, Key: key}, nil)
	if made == nil {
		return nil, err
	}
	made.info = maps.Clone(info)
	if color.resource != "" {
		if info != nil {
			info[resourceHint] = color.resource
		}
		_ = made.SetInfo(Info{resourceHint: color.resource}) // later calls report a session that has ended
	}
	return made, nil
}

// splitColor is the color that a kind of split gives this rank.
type splitColor struct {
	value    int
	resource string // the kind of part, if the split chose it
}

var noColor = splitColor{value: Undefined}

func (c *Comm) colorBy(kind SplitKind, info Info) (splitColor, error) {
	switch kind {
	case TypeShared:
		return c.sharedColor(), nil
	case TypeNeighborhood:
		return c.directoryColor(info)
	case TypeHWGuided, TypeResourceGuided:
		return c.guidedColor(info)
	case TypeHWUnguided:
		return c.unguidedColor()
	default:
		return noColor, mpierr.New(ErrArg, "%d is no kind of split; use TypeShared, another Type constant or Undefined", kind)
	}
}

// ownNode returns the lowest rank of c on this node. The node's own number would mean another in another job.
func (c *Comm) ownNode() int {
	return slices.IndexFunc(c.members.Procs(), c.session.instance.Topology.IsLocal)
}

func (c *Comm) sharedColor() splitColor {
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	if s.instance.Memory.Off() != nil {
		return splitColor{value: c.Size() + c.rank}
	}
	return splitColor{value: c.ownNode()}
}

// agreed returns value if all ranks gave it, and otherwise "".
func (c *Comm) agreed(value string) (string, error) {
	hash := digest(value)
	records, err := c.gatherRecords(splitRecord{Digest: hash}, nil)
	if err != nil || slices.ContainsFunc(records, func(r splitRecord) bool { return r.Digest != hash }) {
		return "", err
	}
	return value, nil
}

func (c *Comm) directoryColor(info Info) (splitColor, error) {
	dir, err := c.agreed(info[directoryHint])
	if dir == "" {
		return noColor, err
	}
	token := rand.Uint64()
	marker := func() string { return filepath.Join(dir, fmt.Sprintf(".ompi-go-%x", token)) }
	var fault error
	if c.rank == 0 {
		if err := os.Mkdir(marker(), 0o700); err != nil {
			fault = mpierr.New(ErrInfoValue, "%s must name a directory that rank 0 can write to: %w", directoryHint, err)
		} else {
			defer os.Remove(marker()) //nolint:errcheck // nothing more could be done
		}
	}
	err = c.step(new(arguments).bcast(c, Ptr(&token), 0))
	var own splitRecord
	if _, unseen := os.Stat(marker()); unseen != nil {
		own.Key = 1
	}
	records, err := c.gatherRecords(own, cmp.Or(fault, err))
	if slices.ContainsFunc(records, func(r splitRecord) bool { return r.Key != 0 }) {
		return splitColor{value: c.ownNode()}, nil
	}
	return splitColor{}, err
}

const wholeNode = "node"

func (c *Comm) guidedColor(info Info) (splitColor, error) {
	resource, err := c.agreed(info[resourceHint])
	switch strings.TrimPrefix(strings.ToLower(resource), "hwloc://") {
	case "mpi_shared_memory":
		return c.sharedColor(), nil
	case wholeNode, "machine", "host":
		return splitColor{value: c.ownNode()}, nil
	}
	level, known := hw.ParseLevel(resource)
	if !known {
		return noColor, err
	}
	return splitColor{value: c.partColor(c.session.binding(), level)}, nil
}

// partColor numbers the parts of all nodes at one level.
func (c *Comm) partColor(binding hw.Binding, level hw.Level) int {
	part, inside := binding.Part(level)
	if !inside {
		return Undefined
	}
	return part*c.Size() + c.ownNode()
}

func (c *Comm) unguidedColor() (splitColor, error) {
	binding := c.session.binding()
	resources, own := []string{wholeNode}, []int{c.ownNode()}
	for _, level := range hw.Levels() {
		resources, own = append(resources, string(level)), append(own, c.partColor(binding, level))
	}
	all := make([]int, c.Size()*len(own))
	if err := c.step(new(arguments).allgather(c, Slice(own), Slice(all))); err != nil {
		return noColor, err
	}
	for level, resource := range resources {
		for colors := range slices.Chunk(all, len(own)) {
			if colors[level] != own[level] {
				return splitColor{own[level], resource}, nil
			}
		}
	}
	return noColor, nil
}

// HWResources has a key for each kind of part that SplitType knows, such as hwloc://numanode.
// Its value is "true" if the caller is bound inside one such part, and otherwise "false".
func (s *Session) HWResources() Info {
	if s == nil {
		return nil
	}
	binding, info := s.binding(), Info{}
	for _, level := range hw.Levels() {
		_, inside := binding.Part(level)
		info["hwloc://"+string(level)] = strconv.FormatBool(inside)
	}
	return info
}
