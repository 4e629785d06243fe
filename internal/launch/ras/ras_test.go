package ras

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/launch/place"
)

// read takes variables with semicolons between them. The value FILE is the path of a file that holds text.
func read(t *testing.T, variables, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{}
	for entry := range strings.SplitSeq(variables, ";") {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = strings.Replace(value, "FILE", path, 1)
	}
	a, err := Read(func(name string) string { return env[name] }, func(system string) bool { return system != env["NOT"] })
	if err != nil {
		return err.Error()
	}
	got := a.System
	for _, h := range a.Hosts {
		if got += fmt.Sprint(" ", h.Name, ":", h.Slots); h.Name == a.Here {
			got += "(here)"
		}
	}
	return got
}

func TestAllocations(t *testing.T) {
	own := place.ShortName(place.DisplayName(place.Localhost)) + ".site.example"
	for _, c := range []struct{ variables, file, want string }{
		{"", "", ""},
		{"SLURM_JOB_ID=7", "", ""},
		{"SLURM_JOB_ID=7;SLURM_JOB_NODELIST=n[08-10,2],gpu;SLURM_TASKS_PER_NODE=4(x2),1,2(x2);SLURMD_NODENAME=n09", "", "slurm n08:4 n09:4(here) n10:1 n2:2 gpu:2"},
		{"SLURM_JOBID=7;SLURM_NODELIST=r[1-2]n[9-10]-ib;SLURM_TASKS_PER_NODE=1(x4)", "", "slurm r1n9-ib:1 r1n10-ib:1 r2n9-ib:1 r2n10-ib:1"},
		{"SLURM_JOB_ID=7;SLURM_JOB_NODELIST=a,b;SLURM_TASKS_PER_NODE=1;SLURM_JOB_CPUS_PER_NODE=8,4", "", "slurm a:8 b:4"},
		{"SLURM_JOB_ID=7;SLURM_NODELIST=a;SLURM_TASKS_PER_NODE=1;PBS_JOBID=7;PBS_NODEFILE=FILE", "b", "slurm a:1"},
		{"SLURM_JOB_ID=7;SLURM_NODELIST=a;NOT=slurm", "", ""},
		{"PBS_JOBID=7.server;PBS_NODEFILE=FILE", own + "\nb.site\n" + own + "\nb.site\nc\n", "pbs " + own + ":2(here) b.site:2 c:1"},
		{"PBS_NODEFILE=/gone", "", ""},
		{"LSB_JOBID=7;LSB_MCPU_HOSTS=a 1 b 16 a 3 ;LSB_HOSTS=a", "", "lsf a:4 b:16"},
		{"LSB_JOBID=7;LSB_DJOB_HOSTFILE=FILE", "a\na\nb\n", "lsf a:2 b:1"},
		{"LSB_JOBID=7;LSB_HOSTS=a b b", "", "lsf a:1 b:2"},
		{"JOB_ID=7;PE_HOSTFILE=FILE", "a 4 all.q@a UNDEFINED\nb 2 all.q@b 0,0:0,1\na 1 long.q@a <NULL>\n", "gridengine a:5 b:2"},
	} {
		if got := read(t, c.variables, c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", c.variables, got, c.want)
		}
	}
}

func TestAllocationThatCannotBeRead(t *testing.T) {
	const slurm = "SLURM_JOB_ID=7;SLURM_TASKS_PER_NODE=1;SLURM_JOB_NODELIST="
	for _, c := range []struct{ variables, file, want string }{
		{slurm + "n[1-2", "", "the Slurm allocation: SLURM_JOB_NODELIST=n[1-2: a [ is not closed (--mca ras ^slurm ignores it)"},
		{slurm + "n[2-1]", "", "runs backwards"},
		{slurm + "n[x]", "", `"x" is no number or range`},
		{slurm + "n[0-999999999]", "", "more than 1048576 nodes"},
		{slurm + "a[0-9999]b[0-9999]", "", "more than 1048576 nodes"},
		{slurm + "-oX", "", "not a host name"},
		{slurm + "a,b", "", "a count for each of its 2 nodes"},
		{slurm + "a;SLURM_TASKS_PER_NODE=2x3", "", "neither N nor N(xM)"},
		{"PBS_JOBID=7;PBS_NODEFILE=/gone", "", "cannot read the file of PBS_NODEFILE"},
		{"PBS_JOBID=7;PBS_NODEFILE=FILE", "", "names no host"},
		{"LSB_JOBID=7;LSB_MCPU_HOSTS=a 2 b", "", `LSB_MCPU_HOSTS: "b" has no number`},
		{"JOB_ID=7;PE_HOSTFILE=FILE", "a 1 q\nb many q", `f:2: the slots of b: "many"`},
	} {
		if got := read(t, c.variables, c.file); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.variables, got, c.want)
		}
	}
}

func FuzzSlurm(f *testing.F) {
	f.Add("a[01-03,7]b[1-2],c", "2(x8),1")
	f.Fuzz(func(t *testing.T, nodes, tasks string) {
		env := map[string]string{"SLURM_JOB_ID": "1", "SLURM_JOB_NODELIST": nodes, "SLURM_TASKS_PER_NODE": tasks}
		hosts, _ := readSlurm(func(name string) string { return env[name] })
		for _, h := range hosts {
			if h.Slots < 1 || h.Name == "" || h.Name[0] == '-' || strings.ContainsAny(h.Name, ",[] ") {
				t.Errorf("accepted %+v", h)
			}
		}
	})
}
