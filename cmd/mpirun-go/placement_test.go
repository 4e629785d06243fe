package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// pretend has ranks placed on hosts of two packages, each with two L3 caches and NUMA nodes of two cores.
const pretend = "OMPI_MCA_ras_simulator_topologies=package:2 l3:2 numa:1 core:2 pu:2"

var (
	mapLine   = regexp.MustCompile(`Data for node: (\S+)|Process rank: (\d+) Bound: (.*)`)
	boundPart = regexp.MustCompile(`\[(c)ore:L([\d,-]+)\]|\[(h)wt:L([\d,-]+)\]`)
)

// placed reads a job's map. It gives each rank's host, "." for this one, and its cores or hardware threads: "a:c0-1 b:h4".
func placed(t *testing.T, r e2e.Result) string {
	t.Helper()
	own, _ := os.Hostname()
	host, ranks := "", map[int]string{}
	for _, match := range mapLine.FindAllStringSubmatch(r.Stdout, -1) {
		if match[1] == own {
			host = "."
		} else if match[1] != "" {
			host = match[1]
		} else {
			rank, _ := strconv.Atoi(match[2])
			ranks[rank] = host + cpusOf(match[3])
		}
	}
	words := make([]string, len(ranks))
	for rank := range words {
		words[rank] = ranks[rank]
	}
	return strings.Join(words, " ")
}

func cpusOf(binding string) (text string) {
	var all []int
	for _, part := range boundPart.FindAllStringSubmatch(binding, -1) {
		numbers, _ := hw.ParseList(part[2] + part[4])
		all = append(all, numbers...)
		text = ":" + part[1] + part[3] + hw.FormatList(all)
	}
	return text
}

// folderOf makes a folder with files, given their names and texts in turn.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		writeFile(t, path, file[1])
	}
	return dir
}

func mpirunIn(t *testing.T, dir, line string) *e2e.Cmd {
	t.Helper()
	cmd := e2e.Mpirun(t, strings.Fields(line)...)
	cmd.Dir = dir
	return cmd
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRanksAreWhereOpenMPIPutsThem(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, "hosts", "a slots=6\nb slots=4\n", "sequence", "b\na\nb\n",
		"rankfile", "rank 0=b slot=1:0-1\nrank 1=a slot=2,3\nrank 2=+n0 slot=0:1\nrank 3=b slot=7\n")
	for line := range strings.Lines(readFile(t, "testdata/placements.txt")) {
		if fields := strings.Split(strings.TrimSpace(line), " | "); line[0] != '#' {
			if got := placed(t, mpirunIn(t, dir, "--hostfile hosts "+fields[1]+" true").Setenv(pretend).Run().OK()); got != fields[2] {
				t.Errorf("%s:\ngot  %s\nwant %s", fields[1], got, fields[2])
			}
		}
	}
}

func TestPlacementAsParameters(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, "four.conf", "rmaps_base_mapping_policy = ppr:1:socket:pe=2\n", "rankfile", "rank 0=b slot=3\n",
		"home/.prte/mca-params.conf", "rmaps_default_mapping_policy = node\nhwloc_default_binding_policy = core\n")
	for _, c := range []struct{ variables, options, want string }{
		{"", "", "a a b b"},
		{"OMPI_MCA_rmaps_base_mapping_policy=node", "", "a b a b"},
		{"PRTE_MCA_rmaps_default_mapping_policy=numa PRTE_MCA_rankby=node", "", "a:c0-1 b:c0-1 a:c2-3 b:c2-3"},
		{"PRTE_MCA_bindto=core", "-n 2", "a:c0 a:c1"},
		{"OMPI_MCA_hwloc_base_binding_policy=core", "--bind-to none", "a a b b"},
		{"OMPI_MCA_rmaps_base_mapping_policy=node", "-N 2", "a a b b"},
		{"OMPI_MCA_rmaps_base_mapping_policy=node", "--map-by :PE=2", "a:c0-1 b:c0-1 a:c2-3 b:c2-3"},
		{"PRTE_MCA_mapby=:nooversubscribe", "--oversubscribe -n 5", "a a a b b"},
		{"OMPI_MCA_rmaps_base_no_oversubscribe=1", "--map-by :OVERSUBSCRIBE -n 5", "a a a b b"},
		{"OMPI_MCA_hwloc_base_cpu_set=2-3 OMPI_MCA_rmaps_base_n_pernode=1", "", "a:c2-3 b:c2-3"},
		{"OMPI_MCA_rmaps_base_bynode=1 OMPI_MCA_hwloc_base_bind_to_socket=1", "", "a:c0-3 b:c0-3 a:c4-7 b:c4-7"},
		{"OMPI_MCA_hwloc_base_use_hwthreads_as_cpus=1 OMPI_MCA_rmaps_base_cpus_per_rank=2", "-n 2", "a:c0 a:c1"},
		{"OMPI_MCA_orte_rankfile=rankfile", "", "b:c3"},
		{"OMPI_MCA_mca_param_files=four.conf", "", "a:c0-1 a:c4-5 b:c0-1 b:c4-5"},
		{"HOME=" + dir + "/home", "", "a:c0 b:c0 a:c1 b:c1"},
		{"", "--prtemca rmaps_default_mapping_policy package -n 1 true : -n 1 --map-by slot:PE=2", "a:c0-3 a:c1-2"},
	} {
		r := mpirunIn(t, dir, "-H a:2,b:2 "+c.options+" true").Setenv(pretend).Setenv(strings.Fields(c.variables)...).Run().OK()
		if got := placed(t, r); got != c.want || r.Stderr != "" {
			t.Errorf("with %s: got %s, want %s\n%s", c.variables, got, c.want, r)
		}
	}
	e2e.Mpirun(t, "--mca", "rmaps_ppr_pattern", "2", "true").Run().Exits(1, "--mca rmaps_ppr_pattern 2: ppr needs a number and a part")
	e2e.Mpirun(t, "--mca", "rmaps_base_n_pernode", "2", "true").Setenv("PRTE_MCA_mapby=ppr:1:numa").Run().Exits(1, "n_pernode 2: 2 ranks on each host and ppr:1:numa disagree")
	e2e.Mpirun(t, "true").Setenv("PRTE_MCA_mapby=rack").Run().Exits(1, `PRTE_MCA_mapby=rack (in the environment): "rack" is none of slot, node`)
}

// affinity is a shell's word for its own CPUs.
const affinity = `$(sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status 2>/dev/null)`

// realTopology skips a test on a host that cannot bind ranks to two cores of one package.
func realTopology(t *testing.T) hw.Topology {
	t.Helper()
	topology := hw.Current().Topology()
	if runtime.GOOS != "linux" || topology.Count(hw.Core) < 2*topology.Count(hw.Package) {
		t.Skip("needs Linux and two cores in each package")
	}
	return topology
}

// coreOf lists the CPUs of a core as the kernel does.
func coreOf(topology hw.Topology, core int) string {
	var cpus []int
	for i, cpu := range topology.CPUs {
		if topology.Parts[hw.Core][i] == core {
			cpus = append(cpus, cpu)
		}
	}
	return hw.FormatList(cpus)
}

func TestAgentsBindByTheirOwnTopology(t *testing.T) {
	topology := realTopology(t)
	first, second := coreOf(topology, 0), coreOf(topology, 1)
	shell(t, "echo $PMI_RANK $HOST "+affinity, onHosts("a:2,b:2", "--map-by", "core", "--rank-by", "node", "--report-bindings")...).
		Run().Exits(0, "[b] Rank 3 bound to package[0][core:L1]\n").
		Prints("0 a "+first, "1 b "+first, "2 a "+second, "3 b "+second)
}

func TestSpawnedJobsArePlacedBesideTheirParents(t *testing.T) {
	t.Parallel()
	topology, spawner := realTopology(t), e2e.Build(t, "./internal/launch/testdata/spawner")
	free, first, second := hw.FormatList(topology.CPUs), coreOf(topology, 0), coreOf(topology, 1)
	for _, c := range []struct{ options, parent, child0, child1 string }{
		{"--bind-to core", "a " + first, "a " + free, "b " + free},
		{"--map-by core:inherit", "a " + first, "a " + second, "b " + first},
		{"--mca hwloc_base_binding_policy core", "a " + first, "a " + second, "b " + first},
		{"--cpu-set 1", "a " + second, "a " + second, "b " + second},
	} {
		r := e2e.Mpirun(t, onHosts("a:2,b:2", append(strings.Fields(c.options), "--mca", "btl_tcp_if_include", "127.0.0.0/8", "-n", "1", spawner, "2")...)...).Run().OK()
		r.Prints("parent 0 "+c.parent, "child 0 "+c.child0, "child 1 "+c.child1)
	}
	e2e.Mpirun(t, "--host", "localhost:2", "--nooversubscribe", "-n", "1", spawner, "2").Run().Exits(1, "2 ranks do not fit")
}
