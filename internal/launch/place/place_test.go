package place

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var hostfiles = map[string][]Host{
	"a slots=2 max_slots=4 # big\n\n# none\nb\n": {{"a", 2, 4}, {"b", 0, 0}},
	"\uFEFFa:2\r\nb:3\r\n":                       {{"a", 2, 0}, {"b", 3, 0}},
	"a:2 # old Mac\rb:3\r":                       {{"a", 2, 0}, {"b", 3, 0}},
	"\uFEFFa:2\n\uFEFFb:3 # two files, joined":   {{"a", 2, 0}, {"b", 3, 0}},
	"\xff\xfea\x00:\x002\x00\r\x00\n\x00":        {{"a", 2, 0}},
	"a\nb\na\na slots = 2":                       {{"a", 4, 0}, {"b", 0, 0}},
	"a max-slots=3\nb:2 user=ana\nbo@c cpu=5":    {{"a", 3, 3}, {"ana@b", 2, 0}, {"bo@c", 5, 0}},
	"fd00::2\n[fd00::3]:2\n10.0.0.1:3\n[::1]":    {{"fd00::2", 0, 0}, {"fd00::3", 2, 0}, {"10.0.0.1", 3, 0}, {"::1", 0, 0}},
}

var badHostfiles = map[string]string{
	"# empty":                "f names no host",
	"a\nb slots=two":         `f:2: slots: "two" is not a number`,
	"a slots=0":              "not a number from 1",
	"a:99999999999999999999": "not a number from 1",
	"a:":                     "not a number",
	"a 4":                    `unexpected "4"`,
	"a slots=":               "unexpected",
	"a slot=2":               `unknown option "slot"`,
	"a:2 slots=3":            "given twice",
	"a slots=3 max_slots=2":  "more than max_slots",
	"-oProxyCommand":         "not a host name",
	"a user=-o":              "not a host name",
	"a;b":                    "not a host name",
	"node[1-4]":              "not a host name",
	"[a]:2":                  "not [ADDRESS]",
	"a\nb\x00":               "f:2: a NUL byte",
}

func TestHostfiles(t *testing.T) {
	for text, want := range hostfiles {
		if got, err := ParseFile("f", []byte(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range badHostfiles {
		if got, err := ParseFile("f", []byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
	if _, err := ReadFile("/dev/zero"); !strings.Contains(fmt.Sprint(err), "at most 4 MiB") {
		t.Errorf("an endless file: %v", err)
	}
}

func FuzzHostfile(f *testing.F) {
	for text := range hostfiles {
		f.Add(text)
	}
	for text := range badHostfiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fromFile, _ := ParseFile("f", []byte(text))
		fromList, _ := ParseList(text)
		for _, h := range append(fromFile, fromList...) {
			if h.Name == "" || h.Name[0] == '-' || strings.ContainsAny(h.Name, " \n'\"$;`") || h.Slots < 0 || h.MaxSlots != 0 && h.Slots > h.MaxSlots {
				t.Errorf("accepted %+v", h)
			}
		}
	})
}

func TestListSelectsFromFile(t *testing.T) {
	file := []Host{{"a", 4, 0}, {"ana@b", 4, 8}, {"c", 4, 0}}
	got, err := Choose([]Host{{Name: "b"}, {Name: "c", Slots: 2}}, file)
	if want := []Host{{"ana@b", 4, 8}, {"c", 2, 0}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Choose([]Host{{Name: "d"}}, file); err == nil {
		t.Error("selected a host that the file lacks")
	}
}

func TestAssign(t *testing.T) {
	for _, c := range []struct {
		hosts, policy string
		ranks         []int // of each program
		want          string
	}{
		{"a:3,b:2", "slot", []int{0}, "aaabb"},
		{"a:3,b:2", "core", []int{2}, "aa"},
		{"a:3,b:2", "node", []int{5}, "ababa"},
		{"a:3,b:1", "node", []int{6}, "abaaab"},
		{"a:3,b:2", "ppr:4:node", []int{5}, "aaaab"},
		{"a:1,b:1", "ppr:2:node", []int{0}, "aabb"},
		{"a:1,b:1", ":OVERSUBSCRIBE", []int{5}, "aaabb"},
		{"a slots=1 max_slots=2,b:1", "slot", []int{6}, "aabbbb"},
		{"a:4,b:5", "slot:PE=2", []int{0}, "aabb"},
		{"a:2,b:2", "slot", []int{1, 0}, "aabb"},
		{"a:2,b:2", "slot", []int{3, 3}, "aababb"},
		{"a:2", "slot", []int{0, 0}, "no slot is free for a program: give its number of ranks with -n"},
		{"a:1,b:1", "ppr:2:node", []int{5}, "5 ranks do not fit: 2 on each host leaves room for 4"},
		{"a:2", "slot:NOOVERSUBSCRIBE", []int{3}, "3 ranks do not fit: NOOVERSUBSCRIBE leaves room for 2"},
		{"a max_slots=2", "node", []int{3}, "3 ranks do not fit: max_slots in the hostfile leaves room for 2"},
		{"a max_slots=2", "ppr:3:node", []int{0}, "a has room for 2 ranks, not the 3 asked for on each host"},
		{"a:1048576,b:1", "slot", []int{0}, "a job has at most 1048576 ranks"},
	} {
		hosts, hostsErr := ParseFile("f", []byte(strings.ReplaceAll(c.hosts, ",", "\n")))
		policy, policyErr := ParsePolicy(c.policy)
		if hostsErr != nil || policyErr != nil {
			t.Fatal(hostsErr, policyErr)
		}
		var requests []Request
		for _, n := range c.ranks {
			requests = append(requests, Request{n, hosts, policy})
		}
		layout, err := Assign(requests)
		got := ""
		if err != nil {
			got = err.Error()
		}
		for _, n := range layout.Nodes {
			got += layout.Hosts[n]
		}
		if got != c.want {
			t.Errorf("%v ranks by %s on %s: got %s, want %s", c.ranks, c.policy, c.hosts, got, c.want)
		}
	}
}
