package openmpi

import (
	"slices"
	"strings"
)

// An Effect is what some parameters of Open MPI's do to a job's placement, output or safety, and this library does not.
type Effect struct {
	Advice   string
	Launcher bool // it is the launcher that would heed them

	names   string // separated by spaces; a final * stands for any ending
	neutral string // the values that ask for nothing that we lack; "off" and "on" stand for all such booleans
}

func effects() []Effect {
	launcher := func(names, neutral, advice string) Effect { return Effect{advice, true, names, neutral} }
	rank := func(names, neutral, advice string) Effect { return Effect{advice, false, names, neutral} }
	return []Effect{
		launcher("rmaps", "round_robin", "choose the mapping with rmaps_base_mapping_policy"),
		launcher("rmaps_dist_device rmaps_resilient_fault_grp_file", "", "ranks are not placed by devices or fault groups"),
		launcher("rmaps_base_topology hwloc_base_topo_file hwloc_base_use_topo_file hwloc_use_topo_file ras_simulator_topo_files", "",
			"each host's own topology is used; to try another, set ras_simulator_topologies"),
		launcher("ras_simulator_num_nodes ras_simulator_slots ras_simulator_max_slots", "", "name the simulated hosts with --host"),
		launcher("hwloc_base_mem_alloc_policy hwloc_default_mem_alloc_policy", "none", "memory is not bound; start the program through numactl"),
		launcher("ras_base_multiplier", "1", "each host is used once"),
		launcher("ras_slurm_use_entire_allocation ras_slurm_enable_dyn_alloc ras_pbs_smp orte_set_default_slots_override", "off",
			"hosts have the slots that the allocation or hostfile gives them"),
		launcher("orte_soft_locations", "off", "every host that is named must answer"),
		launcher("ras_testrm_hostfile", "", "use --hostfile"),
		launcher("plm_rsh_force_rsh plm_ssh_force_ssh", "off", "set plm to rsh"),
		launcher("orte_max_vm_size", "-1", "choose the hosts with --host"),
		launcher("orte_daemon_cores orte_progress_thread_cpus", "", "mpirun-go and its agents are not bound"),
		launcher("orte_launch_agent", "orted prted", "other hosts run mpirun-go itself; --prefix says where it lies"),
		launcher("orte_fork_agent odls_base_exec_agent", "", "write the wrapper before the program on the command line"),
		launcher("plm_rsh_chdir plm_ssh_chdir", "", "use --wdir"),
		launcher("plm_rsh_pass_libpath plm_ssh_pass_libpath", "", "use -x LD_LIBRARY_PATH"),
		launcher("orte_xml_output orte_xml_file iof_xml_output orte_xterm", "off", "output is plain text; --output tags it or sends it to files"),
		launcher("rmaps_base_display_topo_with_map rmaps_base_display_diffable_map", "off", "use --display-map"),
		launcher("orte_report_launch_progress state_base_show_launch_progress orte_show_resolved_nodenames orte_output_debugger_proctable", "off",
			"--verbose tells how a job starts"),
		launcher("rtos runtime_options", "", "give --runtime-options on the command line"),
		launcher("orte_enable_recovery state_base_recoverable", "off", "set mpi_ft_enable"),
		launcher("orte_max_restarts state_base_max_restarts state_base_autorestart state_base_continuous", "off", "a rank that dies is not restarted"),
		launcher("orte_abort_on_non_zero_status state_base_error_non_zero_exit", "on", "a rank's failure ends the job unless mpi_ft_enable is set"),
		launcher("orte_allowed_exit_without_sync", "off", "a rank that has called Init must call Finalize"),
		launcher("orte_report_child_jobs_separately", "off", "a spawned job's failure is the whole job's"),
		launcher("orte_startup_timeout", "off", "set plm_rsh_timeout"),
		launcher("ess_base_forward_signals ess_hnp_forward_signals", "all", "the signals that are passed on are fixed"),
		launcher("odls_base_signal_direct_children_only", "off", "signals reach the ranks' children too"),
		launcher("set_max_sys_limits orte_set_max_sys_limits", "off", "ranks get the limits of the shell; set them with ulimit"),
		launcher("stream_buffering ess_base_stream_buffering", "-1 default 1 line_buffered", "a C program's output is buffered by lines"),
		rank("abort_delay mpi_abort_delay abort_print_stack mpi_abort_print_stack", "off", "Abort ends the job at once, and prints only its reason"),
		rank("stacktrace_output", "stderr", "the traces of a crash go to standard error"),
		rank("mpi_show_mca_params_file", "", "the parameters are shown on standard error"),
		rank("mpi_show_handle_leaks mpi_show_mpi_alloc_mem_leaks mpi_no_free_handles mpi_spc_dump_enabled", "off", "there is no such report"),
		rank("display_comm hook_comm_method_display hook_comm_method_enable_*", "off", "ompi-info-go --select shows the transports"),
		rank("cuda_support mpi_cuda_support", "off", "buffers must lie in the host's memory, and not in a GPU's"),
		rank("mpi_dynamics_enabled", "on", "spawning and connecting cannot be turned off"),
		rank("mpi_ft_detector_timeout", "", "btl_tcp_peer_timeout says when a silent host counts as failed"),
		rank("vprotocol", "", "messages are not logged for replay"),
		rank("mca_base_param_file_prefix mca_base_param_file_path_force", "", "name the files with --tune or mca_base_envar_file_prefix"),
		rank("btl_base_include btl_base_exclude", "", "set btl"),
		rank("net_private_ipv4", "", "btl_tcp_tls decides which connections are encrypted"),
	}
}

// EffectOf looks up a parameter, named as for HasParameter. It is listed if it has an Effect, which is asked for
// unless the value is neutral. value is in lower case; boolean is "on" or "off" if value is a boolean, and else empty.
func EffectOf(name, value, boolean string) (e Effect, listed, asked bool) {
	for _, e := range effects() {
		if matchesAny(e.names, orteName(name)) {
			neutral := strings.Fields(e.neutral)
			return e, true, value != "" && value[0] != '^' && !slices.Contains(neutral, value) && !slices.Contains(neutral, boolean)
		}
	}
	return Effect{}, false, false
}

// moot are the parameters whose purpose is served whatever their value: they steer the daemons' own network, session
// folders and messages, all of which mpirun-go does without.
const moot = `oob oob_* routed routed_* rml_* grpcomm* pmix pmix_* gds gds_* ptl_* psec psec_* orte_if_include orte_if_exclude
 plm_rsh_no_tree_spawn plm_ssh_no_tree_spawn plm_rsh_num_concurrent plm_ssh_num_concurrent orte_keep_fqdn_hostnames orte_hetero_nodes
 orte_tmpdir_base orte_local_tmpdir_base orte_remote_tmpdir_base orte_base_help_aggregate mpi_param_check`

// IsMoot reports whether a parameter, named as for HasParameter, asks for nothing that a user would miss.
func IsMoot(name string) bool { return matchesAny(moot, orteName(name)) }

// orteName spells a parameter of PRRTE, Open MPI 5's run time, as Open MPI 4's ORTE does.
func orteName(name string) string {
	if rest, ok := strings.CutPrefix(name, "prte_"); ok {
		return "orte_" + rest
	}
	return name
}

// matchesAny reports whether name is among names, in which a final * stands for any ending.
func matchesAny(names, name string) bool {
	for known := range strings.FieldsSeq(names) {
		if stem, open := strings.CutSuffix(known, "*"); known == name || open && strings.HasPrefix(name, stem) {
			return true
		}
	}
	return false
}
