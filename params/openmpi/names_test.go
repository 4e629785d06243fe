package openmpi

import (
	"slices"
	"strings"
	"testing"
)

func ours(prefix string) bool {
	return slices.Contains([]string{"btl_base_", "btl_tcp_", "btl_sm_", "btl_vader_", "plm_rsh_", "plm_ssh_"}, prefix)
}

func TestHasParameter(t *testing.T) {
	for name, want := range map[string]bool{
		"btl_tcp_links": true, "btl_tcp_linsk": false, "btl_tcp_latency_eth0": true, "btl_tcp_major_version": true,
		"btl_vader_fbox_size": true, "btl_vader_nonsense": false, "btl_openib_anything": true, "btl_acme_lanes": false,
		"plm_ssh_no_tree_spawn": true, "plm_rsh_agnet": false, "plm_slurm_args": true, "mpi_leave_pinned": true, "": false,
	} {
		if HasParameter(name, ours) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
	for framework := range strings.FieldsSeq(otherFrameworks) {
		if !HasParameter(framework, ours) || !HasParameter(framework+"_base_verbose", ours) {
			t.Errorf("the framework %s is not recognised", framework)
		}
	}
}
