// Package openmpi knows the names of Open MPI's frameworks, components and
// parameters. One file may serve both libraries, so a name that only Open MPI
// has must be told from a misspelt one.
package openmpi

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
)

// parameters lists, one a line, Open MPI's parameters in the frameworks and
// components that this library has too, as of releases 4.1 and 5.0. A final *
// stands for any ending.
//
//go:embed parameters.txt
var parameters string

// components returns the components that releases of Open MPI have had in one
// of the frameworks that this library shares with it.
func components(framework string) []string {
	switch framework {
	case "btl":
		return strings.Fields("self sm vader tcp portals4 ofi uct usnic openib smcuda ugni scif udapl mx")
	case "pml":
		return strings.Fields("ob1 monitoring cm ucx v yalla bfo crcpw ubcl")
	case "coll":
		return strings.Fields(`self basic tuned han sm adapt inter libnbc sync cuda accelerator ftagree monitoring
			ucc hcoll fca ml portals4 xhc acoll`)
	case "osc":
		return strings.Fields("sm rdma pt2pt ucx monitoring portals4 ubcl")
	case "io":
		return strings.Fields("ompio romio314 romio321 romio341")
	case "rte":
		return strings.Fields("orte pmix")
	case "plm":
		return strings.Fields("rsh ssh slurm isolated tm lsf alps pals")
	case "ras":
		return strings.Fields("slurm pbs tm lsf gridengine simulator alps")
	case "topo":
		return strings.Fields("basic treematch")
	}
	return nil
}

// otherFrameworks are the other frameworks and projects of Open MPI, its run
// time included.
//
//nolint:misspell // scoll is a name
const otherFrameworks = `accelerator allocator backtrace bml common compress crcp crs dfs dl dpm dss errmgr ess event fbtl
 fcoll filem fs gds grpcomm hook hwloc if installdirs iof memchecker memcpy memheap memory mpool mtl notifier odls oob
 op orte oshmem part patcher plm pmix prte pstat ptl ras rcache reachable regx rmaps rml routed rtc rte schizo scoll sharedfp
 shmem smsc snapc spml sshmem sstore state threads timer vprotocol`

// SharesFramework reports whether both this library and Open MPI have the framework.
func SharesFramework(framework string) bool { return components(framework) != nil }

// HasComponent reports whether Open MPI has the component.
func HasComponent(framework, component string) bool {
	return slices.Contains(components(framework), component)
}

// HasParameter reports whether name, in lower case and without a project's
// prefix, is Open MPI's. ours reports whether this library has parameters that
// start with a prefix such as "btl_tcp_": only there does the exact name matter.
func HasParameter(name string, ours func(prefix string) bool) bool {
	framework, rest, _ := strings.Cut(name, "_")
	component, _, _ := strings.Cut(rest, "_")
	theirs := slices.Contains(strings.Fields(otherFrameworks), framework) || HasComponent(framework, component)
	switch rest[len(component):] {
	case "_major_version", "_minor_version", "_release_version":
		return theirs
	}
	if theirs && !ours(framework+"_"+component+"_") && (rest == "" || framework != "orte" && framework != "prte") {
		return true
	}
	name = strings.Replace(strings.Replace(name, "btl_vader_", "btl_sm_", 1), "plm_ssh_", "plm_rsh_", 1)
	return matchesAny(parameters, orteName(name))
}

// IsLaunchers reports whether name, which is as for HasParameter, lies in one of the frameworks that steer the launcher.
func IsLaunchers(name string) bool {
	return matchesAny("orte_* rmaps_* hwloc_* ras_* iof_* plm_* odls_*", orteName(name))
}

// SystemDir returns the folder of the system's parameter files.
func SystemDir(getenv func(name string) string) string {
	return cmp.Or(getenv("OPAL_SYSCONFDIR"), "/etc/openmpi")
}
