package plm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/ras"
	"github.com/ompi-go/ompi-go/params/mca"
	"github.com/ompi-go/ompi-go/params/openmpi"
)

// declarePlacement declares what the options of placement fall back on, under the names of Open MPI 4 and 5.
func declarePlacement(set *mca.Set) (d place.Directives) {
	rmaps, hwloc := set.Scope("rmaps", "base"), set.Scope("hwloc", "base")
	text := func(scope *mca.Scope, name string, field *string, help string, others ...string) {
		*field = scope.String(name, "", help, mca.Level(2), mca.AlsoNamed(others...))
		if err := d.Check(); err != nil {
			if *field = ""; set.Launches() {
				scope.Reject(name, err)
			}
		}
	}
	text(rmaps, "mapping_policy", &d.MapBy, "How ranks are mapped to hosts and their parts, as for --map-by.",
		"rmaps_default_mapping_policy", "rmaps_base_schedule_policy", "mapby", "map_by")
	text(rmaps, "ranking_policy", &d.RankBy, "In which order they are numbered, as for --rank-by.",
		"rmaps_default_ranking_policy", "rankby", "rank_by")
	text(hwloc, "binding_policy", &d.BindTo, "What they are bound to, as for --bind-to.", "hwloc_default_binding_policy", "bindto", "bind_to")
	text(hwloc, "cpu_list", &d.CPUSet, "The only CPUs to use on each host, as for --cpu-set.",
		"hwloc_default_cpu_list", "hwloc_base_cpu_set", "hwloc_base_slot_list")
	text(set.Scope("orte", ""), "set_default_slots", &d.DefaultSlots,
		"The slots of a host that has no count: a number, or hwthreads, cores, numas or packages.", "prte_set_default_slots")
	d.HWThreads = hwloc.Bool("use_hwthreads_as_cpus", false, "Count hardware threads as CPUs, and not cores, as --use-hwthread-cpus does.", mca.Level(3))

	if rmaps.Bool("no_oversubscribe", false, "Refuse more ranks than slots.", mca.Level(2)) {
		d.Oversubscribe = place.Refused
	}
	if rmaps.Bool("oversubscribe", false, "Allow more ranks than slots, whatever rmaps_base_no_oversubscribe says.", mca.Level(3)) {
		d.Oversubscribe = place.Allowed
	}
	d.NoLocal = rmaps.Bool("no_schedule_local", false, "Start no rank on mpirun-go's own host.", mca.Level(3))
	d.Inherit = rmaps.Bool("inherit", false, "Place spawned jobs by the options of the first.", mca.Level(3), mca.AlsoNamed("rmaps_default_inherit"))
	count := mca.Range(0, place.MaxRanks)
	d.PerHost = rmaps.Int("n_pernode", 0, "Start this many ranks on each host, as -N does.", mca.Level(3), count, mca.AlsoNamed("rmaps_ppr_n_pernode"))
	d.Width = rmaps.Int("cpus_per_proc", 0, "Bind each rank to this many CPUs, as PE=N does.", mca.Level(3), count, mca.Synonyms("cpus_per_rank"))
	rankFile := set.Scope("rmaps", "rank_file")
	d.Rankfile = rankFile.String("path", "", "A rankfile, as for --rankfile.", mca.Level(3), mca.AlsoNamed("orte_rankfile"))
	d.Physical = rankFile.Bool("physical", false, "The lists of a rankfile hold the system's numbers of CPUs.", mca.Level(3))
	declareShorthands(set, &d)
	return d
}

// declareShorthands declares Open MPI's older ways to write a policy. The policy's own parameter wins.
func declareShorthands(set *mca.Set, d *place.Directives) {
	rmaps, hwloc := set.Scope("rmaps", "base"), set.Scope("hwloc", "base")
	old := mca.Level(9)
	for _, s := range []struct {
		scope        *mca.Scope
		name         string
		field        *string
		kind, policy string
	}{
		{rmaps, "bynode", &d.MapBy, "mapping", "node"},
		{rmaps, "byslot", &d.MapBy, "mapping", "slot"},
		{rmaps, "bycore", &d.MapBy, "mapping", "core"},
		{hwloc, "bind_to_core", &d.BindTo, "binding", "core"},
		{hwloc, "bind_to_socket", &d.BindTo, "binding", "package"},
	} {
		if s.scope.Bool(s.name, false, fmt.Sprintf("The %s policy %s.", s.kind, s.policy), old) {
			*s.field = cmp.Or(*s.field, s.policy)
		}
	}
	if rmaps.Bool("pernode", false, "The mapping policy ppr:1:node.", old, mca.AlsoNamed("rmaps_ppr_pernode")) {
		d.PerHost = cmp.Or(d.PerHost, 1)
	}
	if n := rmaps.Int("n_persocket", 0, "The mapping policy ppr:N:package.", old, mca.Range(0, place.MaxRanks), mca.AlsoNamed("rmaps_ppr_n_persocket")); n > 0 {
		d.MapBy = cmp.Or(d.MapBy, fmt.Sprintf("ppr:%d:package", n))
	}
	if pattern := rmaps.String("pattern", "", "The mapping policy ppr, with what follows it.", old, mca.AlsoNamed("rmaps_ppr_pattern")); pattern != "" {
		d.MapBy = cmp.Or(d.MapBy, "ppr:"+pattern)
	}
	if err := (place.Directives{MapBy: d.MapBy}).Check(); err != nil && set.Launches() {
		rmaps.Reject("pattern", err)
	} else if set.Launches() {
		rmaps.Reject("n_pernode", d.Check()) // It may disagree with ppr.
	}
}

// Hosts say where a job runs that names no host.
type Hosts struct {
	DefaultFile string
	DefaultList []place.Host
	Simulated   *hw.Topology // what every host is taken to have, or nil

	systems            mca.Selection
	allocationRequired bool
}

func declareHosts(set *mca.Set) (h Hosts) {
	known := []mca.KnownComponent{{Name: "simulator"}}
	for _, system := range ras.Systems() {
		known = append(known, mca.KnownComponent{Name: system.Name, Aliases: system.Aliases})
	}
	h.systems = set.Scope("ras", "").Components("", known, "The batch systems whose allocations mpirun-go reads: a,b for only these, ^a,b for all but these.", mca.Level(3))
	orte, simulator := set.Scope("orte", ""), set.Scope("ras", "simulator")
	h.allocationRequired = orte.Bool("allocation_required", false, "Refuse to start a job outside a batch system's allocation.",
		mca.Level(3), mca.AlsoNamed("prte_allocation_required"))
	h.DefaultFile = orte.String("default_hostfile", "", `The hostfile of a job that has no allocation, or "none" to leave the system's unread.`,
		mca.Level(2), mca.AlsoNamed("prte_default_hostfile"))
	list := orte.String("default_dash_host", "", "The hosts of a job that has no allocation, as for --host.", mca.Level(3), mca.AlsoNamed("prte_default_dash_host"))
	description := simulator.String("topologies", "",
		`Show how ranks would be placed on hosts such as "package:2 numa:2 core:4 pu:2", and start none.`, mca.Level(3))
	var err error
	if list != "" && set.Launches() {
		h.DefaultList, err = place.ParseList(list)
		orte.Reject("default_dash_host", err)
	}
	if description != "" && set.Launches() {
		h.Simulated = new(hw.Topology)
		*h.Simulated, err = hw.Synthetic(description)
		simulator.Reject("topologies", err)
	}
	return h
}

// Allocation returns the hosts that a job has without naming any, and the warnings that reading them gave.
func (h Hosts) Allocation(getenv func(string) string) (ras.Allocation, []string, error) {
	allocation, err := ras.Read(getenv, h.systems.Allows)
	switch {
	case err != nil || allocation.Batch:
		return allocation, nil, err
	case h.allocationRequired:
		return allocation, nil, errors.New("there is no allocation, and orte_allocation_required is set: start the job through the batch system")
	case h.DefaultList != nil && h.DefaultFile == "":
		allocation.Source = "orte_default_dash_host"
		allocation.Hosts, err = place.Pool{}.Choose(h.DefaultList, nil)
		return allocation, nil, err
	}
	path, file, err := h.ReadDefaultFile(getenv)
	if len(file.Lines) > 0 {
		allocation.Source, allocation.Hosts = "the default hostfile "+path, place.Merge(file.Lines)
	}
	return allocation, file.Warnings, err
}

// ReadDefaultFile reads the default hostfile. One with only comments, as Open MPI installs it, is none.
func (h Hosts) ReadDefaultFile(getenv func(string) string) (path string, file place.Hostfile, err error) {
	named := cmp.Or(h.DefaultFile, getenv("HYDRA_HOST_FILE"), getenv("I_MPI_HYDRA_HOST_FILE"))
	paths := []string{named}
	switch dir := openmpi.SystemDir(getenv); named {
	case "none":
		return "", file, nil
	case "":
		paths = []string{filepath.Join(dir, "openmpi-default-hostfile"), filepath.Join(dir, "prte-default-hostfile")}
	}
	for _, path := range paths {
		switch file, err := place.ReadFile(path); {
		case err == nil:
			return path, file, nil
		case !errors.Is(err, place.ErrNoHost) && (named != "" || !errors.Is(err, fs.ErrNotExist)):
			return "", place.Hostfile{}, fmt.Errorf("the default hostfile (orte_default_hostfile): %w", err)
		}
	}
	return "", file, nil
}
