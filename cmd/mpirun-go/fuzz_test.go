package main

import (
	"slices"
	"strings"
	"testing"
)

// FuzzCommandLine covers the values of the options too: counts, hosts, policies, times and addresses.
func FuzzCommandLine(f *testing.F) {
	f.Add("-n 4 --host a:2,b --map-by ppr:2:node:PE=2,oversubscribe --bind-to core a x : -np=1 -x A=b -- b")
	f.Add("--timeout 1.5 --stdin none --metrics-listen [::1]:9464 --mca btl ^shm -genv A b a")
	f.Add("--output tag,dir=x:nocopy --rtos timeout=5,recov --rank-by socket:span --cpu-set 0-3 --display map -genv A=b a")
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		if slices.ContainsFunc(args, func(arg string) bool {
			name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			return slices.Contains([]string{"f", "hostfile", "machinefile", "app", "configfile"}, name) // these would open any file
		}) {
			return
		}
		c, err := parse(args)
		if err != nil || c.help || c.version {
			return
		}
		if len(c.parts) == 0 || c.job.Timeout < 0 ||
			slices.ContainsFunc(c.parts, func(p part) bool { return len(p.args) == 0 || p.ranks < 0 || p.placement.PerHost < 0 }) {
			t.Errorf("accepted %+v", c)
		}
	})
}
