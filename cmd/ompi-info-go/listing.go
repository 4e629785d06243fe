package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/version"
	"github.com/ompi-go/ompi-go/params/mca"
	"github.com/ompi-go/ompi-go/params/openmpi"
)

// listing is what ompi_info would print: facts, components and parameters.
type listing struct {
	Version    string      `json:"version"`
	Components []component `json:"components"`
	Parameters []parameter `json:"parameters"`

	facts []fact
}

type fact struct{ label, key, value string }

type component struct {
	Framework string   `json:"framework"`
	Name      string   `json:"name"`
	Aliases   []string `json:"aliases,omitempty"`
	Version   string   `json:"version"`
	Help      string   `json:"help"`
	Priority  int      `json:"priority"`
	Usable    bool     `json:"usable"`
	Excluded  bool     `json:"excluded"`
	Reason    string   `json:"reason,omitempty"` // why it is not usable
	Note      string   `json:"note,omitempty"`
	Path      string   `json:"path,omitempty"` // of a plugin
}

type parameter struct {
	Name      string   `json:"name"`
	Framework string   `json:"framework"`
	Component string   `json:"component"`
	Synonyms  []string `json:"synonyms,omitempty"`
	Type      string   `json:"type"`
	Allowed   string   `json:"allowed"`
	Choices   []choice `json:"choices,omitempty"`
	Level     int      `json:"level"`
	Help      string   `json:"help"`
	Uniform   bool     `json:"uniform"`
	Default   string   `json:"default"`
	Value     string   `json:"value"`
	Source    string   `json:"source"`

	disabled bool // its component is excluded
}

type choice struct {
	Value int    `json:"value"`
	Name  string `json:"name"`
}

func newComponent(s registry.Status) component {
	return component{
		Framework: s.Framework, Name: s.Name, Aliases: s.Aliases, Version: cmp.Or(strings.TrimPrefix(s.Version, "v"), version.String()),
		Help: s.Help, Priority: s.Priority, Usable: s.Open, Excluded: s.Excluded, Reason: s.Reason, Note: s.Note,
	}
}

func newParameter(p mca.Parameter) parameter {
	choices := make([]choice, len(p.Choices))
	for i, c := range p.Choices {
		choices[i] = choice(c)
	}
	return parameter{
		Name: p.Name, Framework: p.Framework, Component: p.Component, Synonyms: p.Synonyms, Type: p.Type,
		Allowed: p.Allowed, Choices: choices, Level: p.Level, Help: p.Help, Uniform: p.Uniform,
		Default: p.Default, Value: p.Value, Source: p.Origin.String(),
	}
}

// ompiType returns the nearest of ompi_info's types.
func (p parameter) ompiType() string {
	switch p.Type {
	case "int", "enum", "verbosity":
		return "int"
	case "size":
		return "size_t"
	case "bool":
		return "bool"
	}
	return "string"
}

func (c *command) list() (report, error) {
	config, err := c.configure()
	if err != nil {
		return nil, err
	}
	l := &listing{Version: version.String(), Components: []component{}, Parameters: []parameter{}}
	everything := c.all || c.groups == nil && c.facts == nil
	l.facts = slices.DeleteFunc(c.allFacts(), func(f fact) bool {
		return !everything && !slices.ContainsFunc(c.facts, func(prefix string) bool { return strings.HasPrefix(f.key, prefix) })
	})
	if !everything && c.groups == nil {
		return l, nil
	}
	declared := config.Params.Parameters()
	wanted, err := c.wanted(declared, config.Statuses())
	if err != nil {
		return nil, err
	}
	excluded := map[scope]bool{}
	statuses, cannotStart := c.survey(config)
	for _, s := range statuses {
		at := scope{s.Framework, s.Name}
		if excluded[at] = s.Excluded; s.Excluded && c.selectedOnly {
			delete(wanted, at)
		}
		if wanted[at] {
			shown := newComponent(s)
			shown.Path = config.Plugins.Path(s.Framework, s.Name)
			l.Components = append(l.Components, shown)
		}
	}
	for _, declaration := range declared {
		p, at := newParameter(declaration), scope{declaration.Framework, declaration.Component}
		if c.listsParameters() && wanted[at] && p.Level <= cmp.Or(c.level, p.Level) && p.ompiType() == cmp.Or(c.typeName, p.ompiType()) {
			p.disabled = excluded[at]
			l.Parameters = append(l.Parameters, p)
		}
	}
	return l, cannotStart
}

func (c *command) allFacts() []fact {
	systemDir := openmpi.SystemDir(func(name string) string { return inherit.Getenv(c.sources.Environ, name) })
	return []fact{
		{"Package", "package", "ompi-go"},
		{"Version", "ompi:version:full", version.String()},
		{"Go", "config:go", runtime.Version()},
		{"Architecture", "config:arch", runtime.GOOS + "/" + runtime.GOARCH},
		{"Sysconfdir", "path:sysconfdir", systemDir},
	}
}

// scope is a component, or a framework's "base".
type scope struct{ framework, component string }

// wanted returns the scopes that the --param options name, or all if there is none.
func (c *command) wanted(declared []mca.Parameter, statuses []registry.Status) (map[scope]bool, error) {
	var all []scope
	names := map[scope]scope{} // by alias too
	for _, p := range declared {
		if at := (scope{p.Framework, p.Component}); names[at] != at {
			all, names[at] = append(all, at), at
		}
	}
	for _, s := range statuses {
		for _, alias := range s.Aliases {
			names[scope{s.Framework, alias}] = scope{s.Framework, s.Name}
		}
	}
	groups := c.groups
	if groups == nil || c.all {
		groups = []group{{"all", "all"}}
	}
	wanted := map[scope]bool{}
	for _, g := range groups {
		for f := range strings.SplitSeq(g.frameworks, ",") {
			for name := range strings.SplitSeq(g.components, ",") {
				found := false
				for alias, at := range names {
					if (f == "all" || f == alias.framework) && (name == "all" || name == alias.component) {
						wanted[at], found = true, true
					}
				}
				switch {
				case found:
				case openmpi.HasComponent(f, name):
					c.warn(fmt.Sprintf("ompi-go lacks Open MPI's %s %s", f, name))
				default:
					return nil, unknownScope(scope{f, name}, all)
				}
			}
		}
	}
	return wanted, nil
}

func unknownScope(asked scope, all []scope) error {
	var frameworks, components []string
	for _, at := range all {
		frameworks = append(frameworks, at.framework)
		if asked.framework == at.framework || asked.framework == "all" {
			components = append(components, at.component)
		}
	}
	if components == nil {
		return fmt.Errorf("--param: there is no framework %q; there are %s", asked.framework, strings.Join(slices.Compact(frameworks), ", "))
	}
	slices.Sort(components)
	return fmt.Errorf("--param: %s has no component %q; there are %s", asked.framework, asked.component, strings.Join(slices.Compact(components), ", "))
}
