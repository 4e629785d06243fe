package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// A Cluster is some hosts on one bridge.
type Cluster struct {
	Hosts []*Host

	t   testing.TB
	dir string   // configuration; its bin folder is first in each command's PATH
	env []string // for every command
}

// A Host is a set of namespaces. Its interface eth0 leads to the other hosts.
type Host struct {
	Name, Address string
	Temp          string // its TMPDIR

	cluster *Cluster
	pid     string // of its init process, as the test sees it
}

// New makes hosts with the given names, at 10.77.0.1 and up. As real hosts often do, each first
// gets an interface docker0 with one and the same address, which leads nowhere.
func New(t testing.TB, names ...string) *Cluster {
	t.Helper()
	if os.Geteuid() != 0 {
		e2e.Missing(t, "root, to make namespaces")
	}
	e2e.Need(t, "ip")
	e2e.Need(t, "nsenter")
	c := &Cluster{t: t, dir: t.TempDir()}
	c.env = []string{"PATH=" + c.dir + "/bin:" + os.Getenv("PATH") + ":/usr/sbin:/sbin"}

	address := func(i int) string { return fmt.Sprint("10.77.0.", i+1) }
	hostsFile := "127.0.0.1 localhost\n"
	for i, name := range names {
		hostsFile += address(i) + " " + name + "\n"
	}
	c.write("hosts", hostsFile)

	bridge := c.newHost("bridge")
	bridge.Shell(t, "ip link add br0 type bridge; ip link set br0 up")
	for i, name := range names {
		h := c.newHost(name)
		h.Address = address(i)
		h.Shell(t, `ip link add docker0 type veth peer name container; ip addr add 172.17.0.1/16 dev docker0
			ip link set docker0 up; ip link set container up`)
		// Of the bridge's namespaces only the network is entered, so that the pid means what it does here.
		e2e.Command(t, "nsenter", "-t", bridge.pid, "-n", "sh", "-ec",
			fmt.Sprintf("ip link add port%d type veth peer name eth0 netns %s; ip link set port%[1]d master br0 up", i, h.pid)).
			Setenv(c.env...).Run().OK()
		h.Shell(t, "ip addr add "+h.Address+"/24 dev eth0; ip link set eth0 up")
		c.Hosts = append(c.Hosts, h)
	}
	for _, h := range c.Hosts {
		e2e.Eventually(t, h.Name+"'s link is up", func() bool { return strings.Contains(h.Shell(t, "ip link show eth0"), "state UP") })
	}
	return c
}

// The init process reaps orphans while it waits for cat. When the test's end of its input closes
// it exits, and the kernel kills the rest of the host.
const initScript = `mount --make-rprivate /
mount -t proc proc /proc
mount -t tmpfs tmpfs /run
mount --bind "$1" /etc/hosts
hostname "$0"
ip link set lo up
echo ready
cat
exit`

func (c *Cluster) newHost(name string) *Host {
	c.t.Helper()
	cmd := e2e.Command(c.t, "sh", "-ec", initScript, name, filepath.Join(c.dir, "hosts")).Setenv(c.env...)
	cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWIPC
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		c.t.Fatal(err)
	}
	temp := c.t.TempDir()
	cmd.Start().Await("ready", 1)
	c.t.Cleanup(func() {
		_ = lifeline.Close()
		cmd.Wait()
	})
	return &Host{Name: name, Temp: temp, cluster: c, pid: strconv.Itoa(cmd.Process.Pid)}
}

func (c *Cluster) write(name, text string) string {
	c.t.Helper()
	path := filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		c.t.Fatal(err)
	}
	return path
}

// Command prepares a program to run on the host, in an empty folder. The process that the test
// sees is nsenter, which does not pass signals on: use Signal.
func (h *Host) Command(t testing.TB, program string, args ...string) *e2e.Cmd {
	t.Helper()
	enter := []string{"-t", h.pid, "-n", "-u", "-m", "-p", "-i", "env", "-C", t.TempDir(), program}
	return e2e.Command(t, "nsenter", append(enter, args...)...).Setenv(h.cluster.env...).Setenv("TMPDIR=" + h.Temp)
}

// Shell runs a script on the host, and returns its output.
func (h *Host) Shell(t testing.TB, script string) string {
	t.Helper()
	return h.Command(t, "sh", "-ec", script).Run().OK().Stdout
}

// Hide makes a folder look empty on this host.
func (h *Host) Hide(t testing.TB, dir string) {
	t.Helper()
	h.Command(t, "mount", "-t", "tmpfs", "tmpfs", dir).Run().OK()
}

// Processes returns the ids, as this host knows them, of its live processes of the given name.
func (h *Host) Processes(name string) (pids []string) {
	stats, _ := filepath.Glob("/proc/" + h.pid + "/root/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path) // It may have just ended.
		if pid, state, ok := strings.Cut(string(stat), " ("+name+") "); ok && state[0] != 'Z' {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Signal sends a signal, such as "KILL", to this host's processes of the given name.
func (h *Host) Signal(t testing.TB, signal, name string) {
	t.Helper()
	h.Shell(t, "kill -s "+signal+" "+strings.Join(h.Processes(name), " "))
}

// daemon starts a server for as long as the cluster lives, and shows its log if the test fails.
func (h *Host) daemon(program string, args ...string) *e2e.Cmd {
	t := h.cluster.t
	t.Helper()
	cmd := h.Command(t, e2e.Need(t, program), args...).Start()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s on %s:\n%s", program, h.Name, cmd.Await("", 0))
		}
	})
	return cmd
}
