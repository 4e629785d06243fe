package mca_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/params/mca"
)

var algorithms = []mca.Choice{{Value: 0, Name: "ignore"}, {Value: 4, Name: "ring"}, {Value: 6, Name: "in-order_binary"}}

// kinds declares x_v as each type, and prints what the declaration returns.
var kinds = map[string]func(*mca.Scope) string{
	"int":       func(s *mca.Scope) string { return fmt.Sprint(s.Int("v", 7, "")) },
	"port":      func(s *mca.Scope) string { return fmt.Sprint(s.Int("v", 7, "", mca.Range(1, 65535))) },
	"size":      func(s *mca.Scope) string { return fmt.Sprint(s.Size("v", 7, "")) },
	"bool":      func(s *mca.Scope) string { return fmt.Sprint(s.Bool("v", true, "")) },
	"duration":  func(s *mca.Scope) string { return fmt.Sprint(s.Duration("v", time.Hour, "")) },
	"enum":      func(s *mca.Scope) string { return fmt.Sprint(s.Enum("v", 0, algorithms, "")) },
	"verbosity": func(s *mca.Scope) string { return fmt.Sprint(s.Verbosity("v", "")) },
	"string":    func(s *mca.Scope) string { return s.String("v", "default", "") },
	"list":      func(s *mca.Scope) string { return strings.Join(s.List("v", []string{"default"}, ""), "|") },
}

func given(t testing.TB, text string) *mca.Set {
	t.Helper()
	return load(t, mca.Sources{NoFiles: true, Environ: []string{"HOME=/home/u"}, CommandLine: settings("x_v", text)})
}

func TestGoodValues(t *testing.T) {
	for kind, cases := range map[string]map[string]string{
		"int":       {"0": "0", "-12": "-12", "+3": "3", " 5 ": "5", "040": "32", "0X1b": "27", "0x10k": "16384", "-1k": "-1024", "2.0": "2", "-9223372036854775808": "-9223372036854775808"},
		"port":      {"1": "1", "65535": "65535"},
		"size":      {"32K": "32768", "32 k": "32768", "1MB": "1048576", "1.5m": "1572864", "0.5 KiB": "512", ".5k": "512", "4g": "4294967296", "1t": "1099511627776", "9B": "9"},
		"bool":      {"TRUE": "true", "y": "true", "On": "true", "enabled": "true", "2": "true", "-1": "true", "0": "false", "f": "false", "No": "false", "off": "false", "disabled": "false"},
		"duration":  {"250ms": "250ms", "30": "30s", "0.5": "500ms", "0": "0s", "1m 30 s": "1m30s", "10US": "10µs"},
		"enum":      {"RING": "4", "4": "4", "in_order_binary": "6", "in-order_binary": "6"},
		"verbosity": {"none": "-1", "Debug": "80", "33": "33", "1000": "100", "-7": "-1"},
		"string":    {"": "", " A b": " A b", "~/a:~/b,~/c": "/home/u/a:/home/u/b,~/c", "a~/b": "a~/b"},
		"list":      {"": "", " a , B,,": "a|B", "~/a, ~/b c": "/home/u/a|/home/u/b c"},
	} {
		for text, want := range cases {
			set := given(t, text)
			if got := kinds[kind](set.Scope("x", "")); got != want || set.Err() != nil {
				t.Errorf("%s %q: got %q, %v; want %q", kind, text, got, set.Err(), want)
			}
		}
	}
}

func TestBadValues(t *testing.T) {
	for kind, cases := range map[string]map[string]string{
		"int": {
			"": "the value is missing", "high": "not a number; allowed: an integer", "12x": "not a number", "1 2": "not a number",
			"1,5": "not a number", "1.2.3": "not a number", ".": "not a number", "0x": "not a number", "--1": "not a number", "08": "octal",
			"1.5": "not a whole number", "64.000": "not a whole number", "9223372036854775808": "out of range", "9999999t": "out of range",
		},
		"port":      {"0": "out of range; allowed: an integer from 1 to 65535", "64k": "out of range"},
		"size":      {"-1": "allowed: a number of bytes from 0 up", "0.1k": "not a whole number", "k": "not a number", "1kk": "not a number"},
		"bool":      {"maybe": "allowed: true or false", "": "missing"},
		"duration":  {"soon": "not a duration", "1 2": "not a duration", "-1s": "out of range", "3d": "allowed: a time such as 250ms"},
		"enum":      {"5": "allowed: ignore (0), ring (4), in-order_binary (6)", "rign": `did you mean "ring"?`},
		"verbosity": {"loud": "allowed: none (-1), error (0)"},
	} {
		for text, want := range cases {
			set, plain := given(t, text), load(t, mca.Sources{NoFiles: true})
			if got, def := kinds[kind](set.Scope("x", "")), kinds[kind](plain.Scope("x", "")); got != def {
				t.Errorf("%s %q: got %s, want the default %s", kind, text, got, def)
			}
			if got := fmt.Sprint(set.Err()); !strings.HasPrefix(got, "--mca x_v ") || !strings.Contains(got, want) {
				t.Errorf("%s %q: got %s, want %q", kind, text, got, want)
			}
		}
	}
}

// FuzzValue checks that whatever is accepted is shown in a form that means the same.
func FuzzValue(f *testing.F) {
	for _, text := range []string{"1.5m", "0x1f", "-040", "1m 30s", "Ring", "yes", "warn"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []string{"int", "size", "bool", "duration", "enum", "verbosity"} {
			first := given(t, text)
			value := kinds[kind](first.Scope("x", ""))
			second := given(t, lookup(t, first, "x_v").Value)
			if again := kinds[kind](second.Scope("x", "")); again != value || second.Err() != nil {
				t.Fatalf("%s %q is %s, but reads back as %s, %v", kind, text, value, again, second.Err())
			}
		}
	})
}

func TestRejectAndWarnNameTheSource(t *testing.T) {
	s := newSite(t)
	path := s.write(userFile, "\ncoll_tuned_rules = r.txt")
	set := load(t, mca.Sources{Environ: s.environ()})
	scope := set.Scope("coll", "tuned")
	scope.String("rules", "", "")
	scope.Int("fanout", 4, "")
	cause := errors.New("no such rules")
	scope.Reject("rules", cause)
	scope.Reject("fanout", nil)
	scope.Warn("fanout", "too wide")
	scope.Warn("fanout", "too wide")
	wantLines(t, errorLines(set.Err()), path+":2: coll_tuned_rules = r.txt: no such rules")
	wantLines(t, set.Warnings(), "coll_tuned_fanout = 4 (the default): too wide")
	if !errors.Is(set.Err(), cause) || !scope.IsSet("rules") || scope.IsSet("fanout") {
		t.Errorf("got %v, set: %v and %v", set.Err(), scope.IsSet("rules"), scope.IsSet("fanout"))
	}
}

func TestDeclaringTwice(t *testing.T) {
	set := given(t, "3")
	if a, b := set.Scope("x", "").Int("v", 1, ""), set.Scope("", "").Int("x_v", 1, ""); a != 3 || b != 3 || set.Err() != nil {
		t.Errorf("got %d, %d, %v", a, b, set.Err())
	}
	set.Scope("x", "").Int("v", 2, "")
	wantLines(t, errorLines(set.Err()), "x_v is declared twice")
}

func TestUniformValuesAreCanonical(t *testing.T) {
	set := load(t, mca.Sources{NoFiles: true, Program: settings("x_size", "1k", "x_algorithm", "4")})
	scope := set.Scope("x", "")
	scope.Size("size", 0, "", mca.Uniform())
	scope.Int("local", 0, "")
	scope.Enum("algorithm", 0, algorithms, "", mca.Uniform())
	if got, want := set.Uniform(), settings("x_algorithm", "ring", "x_size", "1024"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParametersAreSortedWithBaseFirst(t *testing.T) {
	set := load(t, mca.Sources{NoFiles: true})
	for _, component := range []string{"cache", "baseline", "base", "adapt"} {
		set.Scope("x", component).Int("v", 0, "")
	}
	var got []string
	for _, p := range set.Parameters() {
		if p.Framework == "x" {
			got = append(got, p.Component)
		}
	}
	if want := []string{"base", "adapt", "baseline", "cache"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
