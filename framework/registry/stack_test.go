package registry

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

type fruit struct {
	name    string
	openErr error
	events  *[]string
}

func (f *fruit) note(event string) { *f.events = append(*f.events, event+" "+f.name) }

func (f *fruit) Close() error {
	f.note("close")
	return nil
}

var fruits = framework.Framework[*fruit]{Name: "fruit", PrioritySynonyms: []string{"exclusivity"}}

type orchard struct {
	*Stack[*fruit]
	events []string
	logs   strings.Builder
}

// plant registers apple and pear at priority 10, and at 20 plum, which opens with plumErr.
func plant(t *testing.T, plumErr error, settings ...string) (*orchard, error) {
	t.Helper()
	sources := mca.Sources{NoFiles: true}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		sources.Program = append(sources.Program, params.Setting{Name: name, Value: value})
	}
	set, err := mca.Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	o := new(orchard)
	factory := func(info framework.Info, openErr error) framework.Factory {
		return fruits.Factory(info, func(*params.Scope) *fruit { return &fruit{info.Name, openErr, &o.events} })
	}
	o.Stack, err = Register(fruits, []framework.Factory{
		factory(framework.Info{Name: "pear", Priority: 10}, nil),
		factory(framework.Info{Name: "plum", Priority: 20, Aliases: []string{"prune"}}, plumErr),
		factory(framework.Info{Name: "apple", Priority: 10}, nil),
		factory(framework.Info{Name: "seed", Always: true}, nil),
	}, set, &o.logs)
	if err := errors.Join(err, set.Err()); err != nil {
		t.Fatal(err)
	}
	return o, o.Open(framework.Host{}, func(e *Entry[*fruit], _ *framework.Host) error {
		e.Component.note("open")
		return e.Component.openErr
	})
}

func TestSelection(t *testing.T) {
	for setting, want := range map[string]string{
		"fruit=":                     "plum apple pear seed",
		"fruit=pear,prune":           "plum pear seed",
		"fruit=^apple,seed":          "plum pear seed",
		"fruit_pear_priority=21":     "pear plum apple seed",
		"fruit_prune_exclusivity=10": "apple pear plum seed",
		"fruit_plum_priority=-1":     "apple pear seed",
	} {
		o, err := plant(t, nil, setting)
		var names []string
		for _, e := range o.Usable() {
			names = append(names, e.Name)
		}
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", setting, got, err, want)
		}
	}
}

func TestRefusalsKeepTheirReasons(t *testing.T) {
	o, err := plant(t, framework.Decline("not ripe"), "fruit=^pear", "fruit_base_verbose=1")
	if want := "apple: too sour; plum: not ripe; pear: excluded by fruit = ^pear"; err != nil || o.Explain("apple: too sour") != want {
		t.Errorf("got %q, %v; want %q", o.Explain("apple: too sour"), err, want)
	}
	if !strings.Contains(o.logs.String(), `reason="not ripe"`) {
		t.Errorf("the log lacks the reason:\n%s", &o.logs)
	}
	if err := errors.Join(o.Close(), o.Close()); err != nil {
		t.Fatal(err)
	}
	if want := []string{"open plum", "open apple", "open seed", "close seed", "close apple"}; !slices.Equal(o.events, want) {
		t.Errorf("got %q, want %q", o.events, want)
	}
}

func TestAFailureToOpenIsNoRefusal(t *testing.T) {
	o, err := plant(t, io.ErrUnexpectedEOF)
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), "fruit plum") || o.logs.Len() > 0 {
		t.Errorf("got %v, and the log %q", err, &o.logs)
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	for _, names := range [][]string{{""}, {"Fig"}, {"a,b"}, {"base"}, {"fig", "fig"}} {
		var factories []framework.Factory
		for _, name := range names {
			factories = append(factories, fruits.Factory(framework.Info{Name: name}, func(*params.Scope) *fruit { return new(fruit) }))
		}
		set, _ := mca.Load(mca.Sources{NoFiles: true})
		if _, err := Register(fruits, factories, set, io.Discard); err == nil {
			t.Errorf("%q was registered", names)
		}
	}
}
