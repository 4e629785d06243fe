package main

import (
	"fmt"
	"strings"
)

// ignoredOptions are those of Open MPI's and Hydra's launchers that a job runs well without. A script that has one still starts.
func ignoredOptions() []option {
	quiet := turnOn(func(*commandLine) {})
	return []option{
		// They ask for what mpirun-go does anyway, or steer parts that it does without.
		{"allow-run-as-root noprefix novm leave-session-attached do-not-resolve disable-x", "", "", quiet},
		{"hetero-nodes use-regexp fwd-mpirun-port ordered-output disable-hostname-propagation", "", "", quiet},
		{"tmpdir localhost demux topolib", "VALUE", "", quiet},

		warns("display-topo", "", "--display-map shows each rank's cores"),
		warns("membind", "POLICY", "memory is not bound; start the program through numactl"),
		warns("binding", "POLICY", "use --map-by and --bind-to"),
		warns("launch-agent", "PROGRAM", "other hosts run mpirun-go itself; --prefix says where it lies"),
		warns("preload-files", "FILES", "only the program can be shipped, with --preload-binary"),
		warns("max-restarts", "N", "a rank that dies is not restarted"),
		warns("forward-signals", "LIST", "the signals that are passed on are fixed"),
		warns("stream-buffering", "MODE", "a C program's output is buffered by lines"),
		warns("print-all-exitcodes", "", "a rank that fails is named, with its code"),
		warns("xml", "", "output is plain text; --output tags it or sends it to files"),
		warns("xterm", "RANKS", "write xterm -e before the program"),
		warns("enable-x", "", "ssh does not forward X11"),
	}
}

// warnOfIgnoredVariables is for those of Hydra's that stand for an option. Slurm itself sets some others in every job.
func (c *commandLine) warnOfIgnoredVariables(getenv func(string) string) {
	for _, v := range []struct{ name, advice string }{
		{"HYDRA_BINDING", "use -bind-to"},
		{"HYDRA_MAPPING", "use -map-by"},
		{"HYDRA_MEMBIND", "start the program through numactl"},
		{"HYDRA_IFACE", "use -iface"},
		{"HYDRA_ENV", "use -genvall or -genvnone"},
		{"HYDRA_CONFIG_FILE", "use -configfile"},
		{"HYDRA_RMK", "use -rmk"},
		{"HYDRA_LAUNCHER", "use -launcher"},
		{"HYDRA_LAUNCHER_EXEC", "use -launcher-exec"},
		{"HYDRA_BOOTSTRAP_EXEC", "use -launcher-exec"},
		{"MPIEXEC_PORT_RANGE", "set btl_tcp_port_min_v4 and btl_tcp_port_range_v4"},
		{"MPIEXEC_PORTRANGE", "set btl_tcp_port_min_v4 and btl_tcp_port_range_v4"},
	} {
		if getenv(v.name) != "" {
			c.warn(fmt.Sprintf("the variable %s has no effect in ompi-go: %s", v.name, v.advice))
		}
	}
}

func warns(name, values, advice string) option {
	return option{name, values, "", func(c *commandLine, v []string) error {
		c.warn(fmt.Sprintf("%s: this has no effect in ompi-go: %s", strings.Join(append([]string{dashed(name)}, v...), " "), advice))
		return nil
	}}
}
