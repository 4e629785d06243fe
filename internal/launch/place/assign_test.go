package place

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// siteOf gives each host two packages of two cores of two threads, or no way to bind if its name is "mac".
// It notes the hosts that are asked.
func siteOf(asked *[]string) Site {
	return Site{Survey: func(names []string) (all []Hardware, _ error) {
		for _, name := range names {
			topology, _ := hw.Synthetic("package:2 core:2 pu:2")
			if *asked = append(*asked, name); name == "mac" {
				topology = hw.Topology{}
			}
			all = append(all, Hardware{CPUs: 8, Topology: func() hw.Topology { return topology }})
		}
		return all, nil
	}}
}

// outcome gives each rank's host and CPUs, then the warnings; or else the error.
func outcome(t *testing.T, site Site, hostfile string, d Directives, ranks ...int) string {
	t.Helper()
	file, err := ReadFile(fileOf(t, strings.ReplaceAll(hostfile, ",", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	policy, err := d.Policy(file.Lines)
	requests := make([]Request, len(ranks))
	for i := 0; i < len(ranks) && err == nil; i++ {
		requests[i], err = Pool{}.Request(ranks[i], policy, nil, file.Lines)
	}
	var layout Layout
	if err == nil {
		layout, err = Assign(site, requests)
	}
	if err != nil {
		return err.Error()
	}
	var words []string
	for rank, n := range layout.Nodes {
		words = append(words, layout.Hosts[n]+hw.FormatList(layout.Affinities[rank].Bound))
	}
	return strings.Join(append(words, layout.Warnings...), " ")
}

// Those placements that Open MPI makes too are in cmd/mpirun-go/testdata/placements.txt.
func TestAssign(t *testing.T) {
	const overloaded = " there are too few cores on a for each bound rank to have its own; use --bind-to none, or allow it with --bind-to core:overload-allowed"
	type d = Directives
	for _, c := range []struct {
		hosts string
		d     d
		ranks []int // of each program
		want  string
	}{
		{"a:3,b:2", d{}, []int{0}, "a a a b b"},
		{"a:3,b:1", d{MapBy: "node"}, []int{4}, "a b a a"},
		{"a:3,b:1", d{MapBy: "node"}, []int{6}, "a b a b a b"},
		{"a:3,b:2", d{MapBy: "ppr:4:node"}, []int{5}, "a a a a b"},
		{"a:1,b:1", d{PerHost: 2, MapBy: "node"}, []int{0}, "a b a b"},
		{"a:1,b:1", d{PerHost: 2, MapBy: "package"}, []int{0}, "a0-3 a4-7 b0-3 b4-7"},
		{"a:1,b:1", d{PerHost: 2, Rounds: true}, []int{7}, "a a b b a a b"},
		{"a:1,b:1", d{PerHost: 2, Rounds: true}, []int{0}, "a a b b"},
		{"a max_slots=1,b max_slots=2", d{PerHost: 1, Rounds: true}, []int{4}, "4 ranks do not fit: max_slots in the hostfile leaves room for 3"},
		{"a:1,b:1", d{}, []int{5}, "a a a b b"},
		{"a slots=1 max_slots=2,b:1", d{}, []int{6}, "a a b b b b"},
		{"a:2,b:2", d{}, []int{1, 0}, "a a b b"},
		{"a:2,b:2", d{}, []int{3, 3}, "a a b a b b"},
		{"a:2", d{}, []int{0, 0}, "no slot is free for a program: give its number of ranks with -n"},
		{"a:1,b:1", d{MapBy: "ppr:2:node"}, []int{5}, "5 ranks do not fit: 2 on each host leaves room for 4"},
		{"a:1", d{MapBy: "ppr:1:package"}, []int{3}, "3 ranks do not fit: 1 on each package leaves room for 2"},
		{"a:2", d{MapBy: "slot:NOOVERSUBSCRIBE"}, []int{3}, "3 ranks do not fit: NOOVERSUBSCRIBE leaves room for 2"},
		{"a max_slots=2", d{MapBy: "node"}, []int{3}, "3 ranks do not fit: max_slots in the hostfile leaves room for 2"},
		{"a max_slots=2", d{PerHost: 3}, []int{0}, "a has room for 2 ranks, not the 3 asked for there: max_slots in the hostfile forbids more"},
		{"a:1048576,b:1", d{}, []int{0}, "a job has at most 1048576 ranks"},
		{"localhost:2,a:1", d{NoLocal: true}, []int{0}, "a"},
		{"localhost:2", d{MapBy: ":nolocal"}, []int{0}, "NOLOCAL leaves no host: the job has only this one"},
		{"b,a,b", d{MapBy: "seq"}, []int{0}, "b a b"},

		{"a", d{}, []int{0}, "a a a a a a a a"},
		{"a", d{BindTo: "core"}, []int{0}, "a0-1 a2-3 a4-5 a6-7"},
		{"a,b:1", d{DefaultSlots: "sockets"}, []int{0}, "a a b"},
		{"a", d{DefaultSlots: "3"}, []int{0}, "a a a"},

		{"a:1", d{MapBy: "package"}, []int{2}, "a0-3 a4-7"},
		{"a:8", d{MapBy: "core"}, []int{5}, "a a a a a"},
		{"a:8", d{BindTo: "core"}, []int{5}, "a0-1 a0-1 a2-3 a4-5 a6-7" + overloaded},
		{"a:8", d{MapBy: "slot", BindTo: "core:overload"}, []int{5}, "a0-1 a2-3 a4-5 a6-7 a0-1"},
		{"a:8", d{MapBy: "core:PE=2"}, []int{2}, "a0-3 a4-7"},
		{"a:8", d{BindTo: "core:2"}, []int{0}, "a0-3 a4-7"},
		{"a:8", d{MapBy: "slot:PE=3"}, []int{0}, "a0-5"},
		{"a:8", d{MapBy: "slot:PE=2", BindTo: "none"}, []int{0}, "a a PE=2 binds no rank, since the binding policy is none; add --bind-to core"},
		{"a:8", d{MapBy: "package:PE=3"}, []int{1}, "PE=3: no package of a has that many cores that the job may use"},
		{"a:8", d{BindTo: "core"}, []int{1, 2}, "a0-1 a2-3 a4-5"},
		{"a:8", d{CPUSet: "1-2"}, []int{0}, "a2-5 a2-5"},
		{"a:8", d{CPUSet: "1-2", BindTo: "core"}, []int{0}, "a2-3 a4-5"},
		{"a:8", d{CPUSet: "3,0", BindTo: "cpu-list:ordered"}, []int{0}, "a6-7 a0-1"},
		{"a:8", d{CPUSet: "3,0", BindTo: "cpulist:ordered"}, []int{0}, "a6-7 a0-1"},
		{"a:2,b:1", d{BindTo: "user:7,0+2-3"}, []int{1, 2}, "a7 a0,2-3 b7"},
		{"a:2", d{BindTo: "user:7"}, []int{2}, "a7 a --bind-to user lists the CPUs of 1 ranks, so a host's further ranks are not bound"},
		{"a:2", d{BindTo: "user:8"}, []int{1}, "--bind-to: a has no CPU 8 that the job may use"},
		{"a:2", d{BindTo: "user:1,,2"}, []int{1}, `"" is no set of CPUs, as in user:0+2,4-7`},
		{"a:3", d{BindTo: "rr", CPUSet: "1"}, []int{3}, "a2 a3 a2"},
		{"a:8", d{CPUSet: "4"}, []int{1}, "the CPU set: a has no core 4: those that the job may use there are 0 to 3"},

		{"mac:2", d{MapBy: "core"}, []int{0}, "mac mac"},
		{"mac:2", d{BindTo: "core:if-supported"}, []int{0}, "mac mac"},
		{"mac:2", d{BindTo: "core"}, []int{0}, "cannot bind ranks on mac: only Linux binds processes to CPUs; use --bind-to none"},
	} {
		if got := outcome(t, siteOf(new([]string)), c.hosts, c.d, c.ranks...); got != c.want {
			t.Errorf("%v ranks by %+v on %s:\ngot  %s\nwant %s", c.ranks, c.d, c.hosts, got, c.want)
		}
	}
}

// To ask a host means to log in there, and a hostfile may list some that are down.
func TestOnlyHostsThatMatterAreAsked(t *testing.T) {
	for want, d := range map[string]Directives{"": {MapBy: "node"}, "a": {BindTo: "core"}, "a b": {MapBy: "ppr:1:package"}} {
		var asked []string
		if outcome(t, siteOf(&asked), "a:2,b:2", d, 1); strings.Join(asked, " ") != want {
			t.Errorf("%+v asks %q, want %q", d, asked, want)
		}
	}
}

func TestRanksGoBesideThoseThatRun(t *testing.T) {
	site := siteOf(new([]string))
	site.Running = map[string][]Affinity{"a": {{Own: []int{0, 1}}, {Own: []int{4, 5}}}}
	if got, want := outcome(t, site, "a:4,b:4", Directives{MapBy: "core"}, 3), "a2-3 a6-7 b0-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRankfiles(t *testing.T) {
	for text, want := range map[string]string{
		"rank 1=a slot=0-1\nrank 0=b slot=1:1 # last\n":       "b6-7 a0-3",
		"\uFEFFrank 0 = +n1 slot = 0:*\r\nRANK 1=a slots=*\r": "b0-3 a0-7",
		"rank 0=a slot=0:0;1:0\nrank 1=a slot=0:1,1:1":        "a0-1,4-5 a2-3,6-7",
		"rank 0=a slot=0-1:1\nrank 1=b":                       "a2-3,6-7 b",
		"rank 0=a slot=0\nrank 2=a slot=1":                    "f has no line for rank 1",
		"# none":                                              "f has no line for rank 0",
		"rank 0=a slot=0\nrank 0=b slot=0":                    "f:2: rank 0 is placed at",
		"rank 0=a slot=0\nrank 1=b slot=1:2":                  "f:2: b has no core 2",
		"rank 0=a slot=2:0":                                   "f:1: a has no package 2",
		"rank 0=a slot=one":                                   `f:1: "one" is not a list`,
		"a slots=2":                                           "is not of the form rank N=HOST slot=LIST",
		"rank 0=-oX slot=0":                                   "not a host name",
		"rank 0=c slot=0":                                     "rank 0 is placed on c, which the job may not use",
		"rank 0=+n2 slot=0":                                   "f:1: there is no host +n2",
	} {
		got := outcome(t, siteOf(new([]string)), "a:2,b:2", Directives{Rankfile: fileOf(t, text)}, 0)
		if got != want && (want[0] == 'a' || want[0] == 'b' || !strings.Contains(got, want)) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	d := Directives{Rankfile: fileOf(t, "rank 0=a slot=5\nrank 1=b slot=1,2"), Physical: true}
	if got := outcome(t, siteOf(new([]string)), "a,b", d, 1, 1); got != "a5 b1-2" {
		t.Errorf("by the system's numbers: %s", got)
	}
	if got := outcome(t, siteOf(new([]string)), "a,b", d, 3); !strings.Contains(got, "no place for rank 2") {
		t.Errorf("with too few lines: %s", got)
	}
}

func FuzzPlacement(f *testing.F) {
	f.Add("ppr:2:socket:pe=2,span", "socket:span", "core:overload-allowed", "0-2", "0:1;1:*", uint8(5))
	f.Add("pe-list=1,1:ordered:hwtcpus", "node", "l3", "", "", uint8(0))
	f.Add("node", "", "user:0+2,1", "", "", uint8(7))
	f.Fuzz(func(t *testing.T, mapBy, rankBy, bindTo, cpus, slots string, ranks uint8) {
		draft, err := Directives{MapBy: mapBy, RankBy: rankBy, BindTo: bindTo, CPUSet: cpus}.parse()
		if err != nil || draft.PerHost+draft.PerPart > 100 {
			return
		}
		if sets, err := parseSlots(slots, false); sets != nil && err == nil {
			draft.Pins = []Pin{{Host: "a", Slots: sets}, {Host: "b"}}
		}
		layout, err := Assign(siteOf(new([]string)), []Request{{int(ranks), []Host{{Name: "a", Slots: 3}, {Name: "b"}}, draft.Policy}})
		outside := func(s Affinity) bool {
			return len(s.Bound) > 0 && slices.Max(s.Bound) > 7 || s.Bound != nil && len(s.Bound) == 0
		}
		if err == nil && (len(layout.Affinities) != cmp.Or(int(ranks), max(1, len(layout.Nodes))) || slices.ContainsFunc(layout.Affinities, outside)) {
			t.Error(layout)
		}
	})
}
