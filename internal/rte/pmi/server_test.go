package pmi

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const initRequest = "cmd=init pmi_version=1 pmi_subversion=2"

// A conversation is rank 1's requests, in a job of two, with the answer or error that each brings.
var conversation = [][2]string{
	{initRequest, "cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1"},
	{"cmd=get_appnum", "cmd=appnum rc=0 appnum=1"},
	{"cmd=get_universe_size", "cmd=universe_size rc=0 size=8"},
	{"cmd=get key=PMI_process_mapping kvsname=job", "cmd=get_result rc=0 value=(vector,(0,2,1))"},
	{"cmd=put kvsname=job key=k value=a=b c", "cmd=put_result rc=0"},
	{"cmd=get kvsname=job key=k", "cmd=get_result rc=0 value=a=b c"},
	{"cmd=get kvsname=job key=other", "cmd=get_result rc=1 msg=key_not_found"},
	{"cmd=put key=k value=" + strings.Repeat("v", 1025), "cmd=put_result rc=1 msg=key_or_value_has_a_bad_length"},
	{"cmd=publish_name service=s port=p", "cmd=publish_result rc=0"},
	{"cmd=publish_name service=s port=q", "cmd=publish_result rc=1 msg=service_already_published"},
	{"cmd=lookup_name service=s", "cmd=lookup_result rc=0 port=p"},
	{"cmd=unpublish_name service=s", "cmd=unpublish_result rc=0"},
	{"cmd=lookup_name service=s", "cmd=lookup_result rc=1 msg=service_not_found"},
	{"mcmd=spawn", ""}, {"totspawns=2", ""}, {"spawnssofar=1", ""}, {"endcmd", ""},
	{"mcmd=spawn", ""}, {"totspawns=2", ""}, {"spawnssofar=2", ""},
	{"endcmd", "cmd=spawn_result rc=1 msg=mpirun-go_spawns_only_for_programs_on_ompi-go"},
	{initRequest, "a second process joined as rank 1 before the first had finalized"},
	{"cmd=dance", `"dance" is not a PMI-1 request`},
	{"cmd=barrier_in", ""},
	{"cmd=barrier_in", `PMI request "barrier_in" came during a barrier`},
	{"cmd=abort exitcode=-3", "aborted the job with code -3"},
}

// A launcher is a job's Servers and Coordinator, with calls in the place of links.
type launcher struct {
	*Coordinator
	nodes   []int
	servers []*Server
	reports []int    // how many each host has sent
	posted  []func() // what is on its way between them
}

// newLauncher serves a job in which rank r runs program r.
func newLauncher(name string, nodes []int, write func(rank int, line string)) *launcher {
	hosts := slices.Max(nodes) + 1
	l := &launcher{nodes: nodes, reports: make([]int, hosts)}
	l.Coordinator = NewCoordinator(len(nodes), hosts, func(host int, a Answer) {
		l.posted = append(l.posted, func() { l.servers[host].Take(a) })
	})
	job := Job{Name: name, Size: len(nodes), Mapping: FormatMapping(nodes), Universe: 8}
	for host := range hosts {
		programs := map[int]int{}
		for rank, node := range nodes {
			if node == host {
				programs[rank] = rank
			}
		}
		l.servers = append(l.servers, NewServer(job, programs, write, func(r Report) {
			l.reports[host]++
			l.posted = append(l.posted, func() { l.Take(host, r) })
		}))
	}
	return l
}

func (l *launcher) handle(rank int, line string) error {
	defer l.settle()
	return l.servers[l.nodes[rank]].Handle(rank, line)
}

func (l *launcher) settle() {
	for ; len(l.posted) > 0; l.posted = l.posted[1:] {
		l.posted[0]()
	}
}

func twoRanks(write func(int, string)) *launcher { return newLauncher("job", []int{0, 1}, write) }

func TestAHostAsksOnceForAllThatAnotherHasPut(t *testing.T) {
	const each = 50
	got := map[int]string{}
	l := newLauncher("job", slices.Repeat([]int{0, 1}, each), func(rank int, line string) { got[rank] = line })
	all := func(format string, offset int) {
		for rank, host := range l.nodes {
			if err := l.servers[host].Handle(rank, strings.ReplaceAll(format, "#", fmt.Sprint(rank^offset))); err != nil {
				t.Fatal(err)
			}
		}
		l.settle()
	}
	expect := func(format string) {
		t.Helper()
		for rank := range l.nodes {
			if want := strings.ReplaceAll(format, "#", fmt.Sprint(rank^1)); got[rank] != want {
				t.Fatalf("rank %d got %q, want %q", rank, got[rank], want)
			}
		}
	}
	all("cmd=get key=k#", 1)
	expect("cmd=get_result rc=1 msg=key_not_found\n")
	// A barrier outdates that a key is missing, and a value that a job's second program puts again.
	for _, value := range []string{"first#", "second#"} {
		clear(l.reports)
		all("cmd=put key=k# value="+value, 0)
		all("cmd=barrier_in", 0)
		all("cmd=get key=k#", 1)
		expect("cmd=get_result rc=0 value=" + value + "\n")
		all("cmd=get key=missing", 0)
		all("cmd=get key=missing", 0)
		if !slices.Equal(l.reports, []int{3, 3}) {
			t.Errorf("the hosts sent %v reports for a barrier, a block and a missing key", l.reports)
		}
	}
}

func TestServerConversation(t *testing.T) {
	var got string
	s := twoRanks(func(_ int, line string) { got += strings.TrimSuffix(line, "\n") })
	for _, turn := range conversation {
		got = ""
		if err := s.handle(1, turn[0]); err != nil {
			got += fmt.Sprint(err)
		}
		if got != turn[1] {
			t.Errorf("%.60s: got %q, want %q", turn[0], got, turn[1])
		}
	}
	if _, stuck := s.Stuck(); stuck {
		t.Error("the barrier is stuck though rank 0 may still come")
	}
	s.servers[0].Left(0)
	s.servers[0].Flush()
	s.servers[1].Flush()
	s.settle()
	if absent, stuck := s.Stuck(); !stuck || absent != 0 {
		t.Errorf("Stuck() = %d, %v after rank 0 left", absent, stuck)
	}
}

func FuzzServer(f *testing.F) {
	all := ""
	for _, turn := range conversation {
		all += turn[0] + "\n\n"
	}
	f.Add(all)
	f.Fuzz(func(t *testing.T, requests string) {
		s := twoRanks(func(_ int, line string) {
			if !strings.HasPrefix(line, "cmd=") || strings.Index(line, "\n") != len(line)-1 {
				t.Errorf("the reply %q is not one message", line)
			}
		})
		for i, line := range strings.Split(requests, "\n") {
			_ = s.handle(i%2, line)
		}
	})
}
