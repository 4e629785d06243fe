package tuned

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/internal/algo"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
	"github.com/ompi-go/ompi-go/params/mca"
)

// The same rules in both formats.
const (
	classicRules = `rule-file-version-2
2     # operations
2 2   # allreduce, two sizes
4 2
0    1 0 0
1024 4 0 512
8 1
0    6 0 0
3 1   # alltoall
2 2
0   0 0 0
400 4 0 0 3
`
	jsonText = `{"$schema": "x,}", "rule_file_version": 3, "module": "tuned", "collectives": {
  "allreduce": [
    {"comm_size_max": 7, "rules": [
      {"msg_size_max": 1023, "alg": 1},
      {"msg_size_min": 1024, "msg_size_max": "inf", "alg": "Ring", "seg_size": 512,},
    ]},
    {"comm_size_min": 8, "rules": [{"alg": "rabenseifner"}]}],
  "alltoall": [{"rules": [{"msg_size_max": 399, "alg": "ignore"}, {"msg_size_min": 400, "alg": 4, "reqs": 3}]}]}}`
)

var badRules = []struct{ text, want string }{
	{"", "f:1: the file ends where the number of operations"},
	{"1\n2 1\n1 2\n0 4 0 0\n", "f:4: the file ends where a message size"},
	{"1\n22 1", "f:2: there is no operation 22"},
	{"1\n2 1\n1 1\n0 ring 0 0", `f:4: "ring" stands where an algorithm`},
	{"1\n2 1\n1 1\n0 4 -1 0", `f:4: "-1" stands where a fanout`},
	{"1\n2 1\n1 1\n0 8 0 0", "f:4: allreduce has no algorithm 8; it has 0 ignore, 1 basic_linear"},
	{"1\n10 1\n1 1\n0 1 0 0", "f:4: gatherv has no algorithm 1"},
	{"1\n2 1\n1 1\n8 4 0 0", "f:4: the first rule is for 8 bytes"},
	{"1\n2 1\n1 2\n0 4 0 0\n0 3 0 0", "f:5: message size 0 follows 0"},
	{"1\n2 2\n8 0\n4 0", "f:4: communicator size 4 follows 8"},
	{"2\n2 0\n2 0", "f:3: allreduce has rules already"},
	{"1\n2 1\n1 1\n0 4 0 0\n\n9 3 0 0", `f:6: "9" follows the last rule`},
	{"1\n2 1\n1 2\n0 4 0 0 16\n9 3 0 0 16", "f:4: a fifth number"},
	{"99999999999999999999", "f:1: 99999999999999999999 is too large"},
	{"rule-file-version-3\n0", "f:1: version 3 is unknown"},
	{`{}`, `f:1: there is no key "collectives"`},
	{"{\n\"module\": \"han\"}", `f:2: "han" stands where "tuned" should be`},
	{"{\"collectives\": {\n\"allreduse\": []}}", `f:2: there is no operation "allreduse"`},
	{"{\"collectives\": {\"scan\": [],\n\"scan\": []}}", `f:2: the key "scan" is given twice`},
	{"{\"collectives\": {\"scan\": [{\n\"comm_size_min\": 1.5}]}}", "f:2: 1.5 stands where a whole number"},
	{"{\"collectives\": {\"scan\": [{\"comm_size_min\": 3,\n\"comm_size_max\": 2}]}}", "f:2: comm_size_min, 3, is above"},
	{"{\"collectives\": {\"scan\": [{\"rules\": [\n{}]}]}}", `f:2: the rule has no key "alg"`},
	{"{\n\"comm_rank_distribution\": \"spread\"}", `f:2: "spread" is no distribution`},
	{"{\"collectives\": {}\n\n\"module\": \"tuned\"}", "f:3: invalid character"},
	{"{\"collectives\":\n{", "f:2: the file ends too early"},
	{"{\"collectives\": {}}\n{}", "f:2: something follows"},
}

func TestABadFileIsAnErrorWithItsLine(t *testing.T) {
	for _, c := range badRules {
		if _, _, err := parseRules("f", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestUnknownKeysDrawOneWarningEach(t *testing.T) {
	const text = `{"_comment": "", "collectives": {"scan": [{"rules": [
		{"msg_size_max": "INF", "alg": 2, "score": [1]},
		{"alg": 1, "score": 2}]}]}}`
	r, warnings, err := parseRules("f", []byte(text))
	if err != nil || len(warnings) != 1 || !strings.HasPrefix(warnings[0], `f:2: the key "score" is ignored`) {
		t.Fatalf("got %q, %v", warnings, err)
	}
	if got := r.match(&coll.Call{Op: coll.Scan, Size: 2, Bytes: 1 << 30}, nil); got.number != 2 {
		t.Errorf("the choice is %+v", got)
	}
}

func TestJSONRuleWithAnUnknownAlgorithmIsPassedOver(t *testing.T) {
	const text = `{"collectives": {"scan": [{"rules": [
		{"alg": "ring"}, {"alg": 99}, {"alg": 2}]}]}}`
	r, warnings, err := parseRules("f", []byte(text))
	if err != nil || len(warnings) != 2 || !strings.HasPrefix(warnings[0], `f:2: scan has no algorithm "ring", so its rules are ignored`) {
		t.Fatalf("got %q, %v", warnings, err)
	}
	if got := r.match(&coll.Call{Op: coll.Scan, Size: 2}, nil); got.number != 2 {
		t.Errorf("the choice is %+v", got)
	}
}

func mustParse(t *testing.T, text string) *rules {
	t.Helper()
	r, _, err := parseRules("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return &r
}

func TestRulesMatch(t *testing.T) {
	for _, text := range []string{classicRules, "\ufeff" + strings.ReplaceAll(classicRules, "\n", "\r\n"), strings.ReplaceAll(classicRules, "\n", "\r"), jsonText} {
		r := mustParse(t, text)
		for _, c := range []struct {
			op          coll.Op
			size, bytes int
			want        choice
		}{
			{coll.Allreduce, 2, 1023, choice{number: 1}}, // below the first size
			{coll.Allreduce, 7, 1024, choice{4, algo.Tuning{Segment: 512}}},
			{coll.Allreduce, 8, 1024, choice{number: 6}},
			{coll.Alltoall, 4, 99, choice{}},
			{coll.Alltoall, 4, 100, choice{4, algo.Tuning{Requests: 3}}},
			{coll.Bcast, 4, 100, choice{}},
		} {
			if got := r.match(&coll.Call{Op: c.op, Size: c.size, Bytes: c.bytes}, nil); got != c.want {
				t.Errorf("%+v: got %+v", c, got)
			}
		}
	}
}

func TestDigestFollowsMeaning(t *testing.T) {
	digest := mustParse(t, classicRules).digest()
	if other := mustParse(t, jsonText).digest(); other != digest {
		t.Errorf("equal rules have %s and %s", digest, other)
	}
	for _, change := range [][2]string{{"512", "256"}, {"1024", "1025"}, {"0 0 3", "0 0 2"}, {"8 1", "9 1"}} {
		if mustParse(t, strings.Replace(classicRules, change[0], change[1], 1)).digest() == digest {
			t.Errorf("changing %q keeps the digest", change[0])
		}
	}
}

func rulesFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWhoChooses(t *testing.T) {
	const ring = "1  2 1  1 1  0 4 0 0"
	const byDistribution = `{"collectives": {"allreduce": [{"rules": [{"alg": 1}]},
		{"comm_rank_distribution": "one-per-node", "rules": [{"alg": 2}]}]}, "comm_rank_distribution": "single-node"}`
	for _, c := range []struct {
		rules, forced, layout string
		commutative, ordered  string
	}{
		{ring, "ignore", "AAA", "ring", "recursive_doubling"},
		{ring, "6", "AAA", "rabenseifner", "rabenseifner"},
		{ring, "allgather_reduce", "AAA", "ring", "recursive_doubling"},
		{"1  2 1  1 1  0 2 0 0", "ring", "AAA", "ring", "nonoverlapping"},
		{"1  2 1  1 1  0 7 0 0", "0", "AAA", "recursive_doubling", "recursive_doubling"},
		{byDistribution, "0", "AAA", "basic_linear", "basic_linear"},
		{byDistribution, "0", "ABC", "nonoverlapping", "nonoverlapping"},
		{byDistribution, "0", "AAB", "recursive_doubling", "recursive_doubling"},
	} {
		got := map[bool]string{}
		err := colltest.Check(Factory(), colltest.Options{
			Params: map[string]string{"coll_tuned_dynamic_rules_filename": rulesFile(t, c.rules), "coll_tuned_allreduce_algorithm": c.forced},
			Ops:    []coll.Op{coll.Allreduce}, Comms: []colltest.Comm{colltest.Layout(c.layout)}, Bytes: []int{64},
			Proved: func(call *coll.Call, algorithm string) {
				if call.Attr.Group() == coll.Whole {
					got[call.Commutative] = algorithm
				}
			},
		})
		if err != nil || got[true] != c.commutative || got[false] != c.ordered {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

// start opens the component, and returns all that a user would be told.
func start(t *testing.T, settings ...mca.Setting) string {
	t.Helper()
	set, err := mca.Load(mca.Sources{Program: settings, NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	var told bytes.Buffer
	stack, err := registry.Register(coll.Framework, []framework.Factory{Factory()}, set, &told)
	if err != nil {
		t.Fatal(err)
	}
	opened := stack.Open(framework.Host{}, func(e *registry.Entry[coll.Component], h *framework.Host) error { return e.Component.Open(h) })
	if err := errors.Join(set.Err(), opened, stack.Close()); err != nil {
		told.WriteString("error: " + err.Error())
	}
	return told.String() + strings.Join(set.Warnings(), "\n")
}

func TestWhatTheUserIsTold(t *testing.T) {
	const file = "dynamic_rules_filename"
	for _, c := range []struct {
		want     string // a regular expression
		settings []string
	}{
		{"^$", []string{"bcast_algorithm", "knomial", "bcast_algorithm_knomial_radix", "3", "use_dynamic_rules", "1"}},
		{"^$", []string{"allgather_algorithm", "bruck-k-fanout"}},
		{"^[^:]*coll_tuned_allgather_algorithm.*sparbit allgather is not in this library", []string{"allgather_algorithm", "7"}},
		{"^error: .*99.*rabenseifner", []string{"allreduce_algorithm", "99"}},
		{"does not turn off", []string{"scan_algorithm", "1", "use_dynamic_rules", "0"}},
		{"warning: .*rules:2: the split_binary_tree bcast is not in", []string{file, rulesFile(t, "1 7 1 1 1\n0 4 0 0")}},
		{"^error: .*rules:2: bcast has no algorithm 10", []string{file, rulesFile(t, "1 7 1 1 1\n0 10 0 0")}},
		{"^error: .*" + file + ".*no such file", []string{file, filepath.Join(t.TempDir(), "absent")}},
	} {
		var settings []mca.Setting
		for pair := range slices.Chunk(c.settings, 2) {
			settings = append(settings, mca.Setting{Name: "coll_tuned_" + pair[0], Value: pair[1]})
		}
		if told := start(t, settings...); !regexp.MustCompile(c.want).MatchString(told) {
			t.Errorf("%v: got %q, want %s", c.settings, told, c.want)
		}
	}
}

// Any text gives an error with a line, or rules whose every choice makes a valid schedule.
func FuzzRules(f *testing.F) {
	f.Add([]byte(classicRules))
	f.Add([]byte(jsonText))
	for _, c := range badRules {
		f.Add([]byte(c.text))
	}
	located := regexp.MustCompile(`^f:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, text []byte) {
		parsed, _, err := parseRules("f", text)
		if err != nil && !located.MatchString(err.Error()) {
			t.Fatalf("%v has no line", err)
		}
		for op, sections := range parsed {
			call := &coll.Call{Op: coll.Op(op), Rank: 2, Size: 5, Bytes: 800, Grain: 8, Commutative: true}
			if call.Op == coll.Allgatherv || call.Op == coll.Alltoallv || call.Op == coll.ReduceScatter {
				call.RecvCounts = slices.Repeat([]int{800}, 5)
				call.SendCounts = call.RecvCounts
			}
			for _, s := range sections {
				for _, r := range s.rules {
					if menu := catalog[op]; menu.serves(r.number, call) {
						plan := menu[r.number-1].algorithm.Plan("", call, r.Tuning)
						if err := schedule.Validate(&plan.Schedule, call); err != nil {
							t.Fatalf("%v with %+v: %v", call.Op, r, err)
						}
					}
				}
			}
		}
	})
}
