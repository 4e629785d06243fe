package pmi

import (
	"fmt"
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
	{"endcmd", "cmd=spawn_result rc=1 msg=mpirun-go_does_not_spawn"},
	{initRequest, "a second process joined as rank 1 before the first had finalized"},
	{"cmd=dance", `"dance" is not a PMI-1 request`},
	{"cmd=barrier_in", ""},
	{"cmd=barrier_in", `PMI request "barrier_in" came during a barrier`},
	{"cmd=abort exitcode=-3", "aborted the job with code -3"},
}

func twoRanks(reply func(int, string)) *Server {
	return NewServer(Job{Name: "job", Nodes: []int{0, 1}, Programs: []int{0, 1}, Universe: 8}, reply)
}

func TestServerConversation(t *testing.T) {
	var got string
	s := twoRanks(func(_ int, line string) { got += strings.TrimSuffix(line, "\n") })
	for _, turn := range conversation {
		got = ""
		if err := s.Handle(1, turn[0]); err != nil {
			got += fmt.Sprint(err)
		}
		if got != turn[1] {
			t.Errorf("%.60s: got %q, want %q", turn[0], got, turn[1])
		}
	}
	if _, stuck := s.Stuck(); stuck {
		t.Error("the barrier is stuck though rank 0 may still come")
	}
	s.Left(0)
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
			_ = s.Handle(i%2, line)
		}
	})
}
