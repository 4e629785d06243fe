package cluster

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// StartSSH runs sshd on every host, with keys made for this cluster. Plain "ssh HOST" then works
// in any Command.
func (c *Cluster) StartSSH() {
	t := c.t
	t.Helper()
	hostKey, userKey := filepath.Join(c.dir, "host_key"), filepath.Join(c.dir, "user_key")
	for _, key := range []string{hostKey, userKey} {
		e2e.Command(t, e2e.Need(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key).Run().OK()
	}
	client := c.write("ssh_config", fmt.Sprintf(`IdentityFile %s
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %s/known_hosts
StrictHostKeyChecking accept-new
KexAlgorithms curve25519-sha256
LogLevel ERROR
`, userKey, c.dir))
	c.write("bin/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", e2e.Need(t, "ssh"), client))
	for _, h := range c.Hosts {
		home := t.TempDir()
		server := c.write("sshd_config."+h.Name, fmt.Sprintf(`HostKey %s
AuthorizedKeysFile %s.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
SetEnv TMPDIR=%s HOME=%s OPAL_SYSCONFDIR=%[4]s
`, hostKey, userKey, h.Temp, home))
		h.Shell(t, "mkdir /run/sshd")
		h.daemon("sshd", "-D", "-e", "-f", server).Await("Server listening on 0.0.0.0", 1)
	}
}

// StartSlurm makes every host a Slurm node of 16 CPUs, with the controller on the first. srun then
// works in any Command.
func (c *Cluster) StartSlurm() {
	t := c.t
	t.Helper()
	e2e.Need(t, "srun")
	config := strings.ReplaceAll(`ClusterName=test
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SlurmdParameters=config_overrides
TmpFS=/run
StateSaveLocation=DIR
SlurmdSpoolDir=DIR/spool-%n
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd-%n.pid
PartitionName=all Nodes=ALL Default=YES
`, "DIR", t.TempDir())
	config += "SlurmctldHost=" + c.Hosts[0].Name + "\n"
	for _, h := range c.Hosts {
		config += fmt.Sprintf("NodeName=%s NodeAddr=%s CPUs=16\n", h.Name, h.Address)
	}
	c.env = append(c.env, "SLURM_CONF="+c.write("slurm.conf", config))
	c.Hosts[0].daemon("slurmctld", "-D").Await("Running as primary controller", 1)
	for _, h := range c.Hosts {
		h.daemon("slurmd", "-D")
	}
	e2e.Eventually(t, "all Slurm nodes are idle", func() bool {
		idle := c.Hosts[0].Command(t, "sinfo", "--noheader", "--states=idle", "--responding", "--format=%D").Run().Stdout
		return strings.TrimSpace(idle) == strconv.Itoa(len(c.Hosts))
	})
}
