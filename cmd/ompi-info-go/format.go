package main

import (
	"bytes"
	"fmt"
	"strings"
)

// contractVersion stands where ompi_info has the versions of the MCA and of a framework's API.
const contractVersion = "1.0.0"

// labelled writes lines as ompi_info does: a label right-aligned in 24 columns,
// and the rest indented below the first.
func labelled(w *bytes.Buffer, label, first string, rest ...string) {
	fmt.Fprintf(w, "%24s: %s\n", label, first)
	for _, line := range rest {
		if line != "" {
			fmt.Fprintf(w, "%26s%s\n", "", line)
		}
	}
}

func oneLine(text string) string { return strings.NewReplacer("\n", " ", "\r", " ").Replace(text) }

func levelName(level int) string {
	return fmt.Sprintf("%d %s/%s", level, [...]string{"user", "tuner", "dev"}[(level-1)/3], [...]string{"basic", "detail", "all"}[(level-1)%3])
}

func (l *listing) writeText(w *bytes.Buffer) {
	for _, f := range l.facts {
		labelled(w, f.label, f.value)
	}
	for _, c := range l.Components {
		verdict := "usable"
		if !c.Usable {
			verdict = "not usable: " + oneLine(c.Reason)
		}
		path := ""
		if c.Path != "" {
			path = "Plugin: " + c.Path
		}
		labelled(w, "MCA "+c.Framework, fmt.Sprintf("%s (v%s, priority %d) %s", c.Name, c.Version, c.Priority, verdict), path, c.Note)
	}
	previous := ""
	for _, p := range l.Parameters {
		label := "MCA " + p.Framework + " " + p.Component
		if p.disabled {
			label = strings.Replace(label, "MCA", "MCA (-)", 1)
		}
		if label != previous {
			labelled(w, label, strings.Repeat("-", 51))
			previous = label
		}
		synonyms := ""
		if len(p.Synonyms) > 0 {
			synonyms = ", synonyms: " + strings.Join(p.Synonyms, ", ")
		}
		labelled(w, label, fmt.Sprintf("parameter %q (current value: %q, data source: %s, level: %s, type: %s%s)",
			p.Name, p.Value, p.Source, levelName(p.Level), p.ompiType(), synonyms), p.Help, "Valid values: "+p.Allowed)
	}
}

// field quotes a value that holds the separator.
func field(value string) string {
	if value = oneLine(value); strings.Contains(value, ":") {
		return `"` + value + `"`
	}
	return value
}

func (l *listing) writeParsable(w *bytes.Buffer) {
	for _, f := range l.facts {
		fmt.Fprintf(w, "%s:%s\n", f.key, field(f.value))
	}
	for _, c := range l.Components {
		line := func(key, value string) { fmt.Fprintf(w, "mca:%s:%s:%s:%s\n", c.Framework, c.Name, key, field(value)) }
		line("version", "mca:"+contractVersion)
		line("version", "api:"+contractVersion)
		line("version", "component:"+c.Version)
		line("priority", fmt.Sprint(c.Priority))
		if c.Path != "" {
			line("path", c.Path)
		}
		line("usable", fmt.Sprint(c.Usable))
		if !c.Usable {
			line("reason", c.Reason)
		}
	}
	for _, p := range l.Parameters {
		p.writeParsable(w, p.Component, p.Name)
		for _, synonym := range p.Synonyms {
			component := p.Component
			if component != "base" && !strings.HasPrefix(synonym, p.Framework+"_"+component+"_") { // it goes by an alias
				component, _, _ = strings.Cut(strings.TrimPrefix(synonym, p.Framework+"_"), "_")
			}
			p.writeParsable(w, component, synonym)
		}
	}
}

// writeParsable writes the entry of p under one of its names.
func (p parameter) writeParsable(w *bytes.Buffer, component, name string) {
	line := func(key, value string) {
		fmt.Fprintf(w, "mca:%s:%s:param:%s:%s:%s\n", p.Framework, component, name, key, oneLine(value))
	}
	line("value", field(p.Value))
	line("source", p.Source)
	line("status", "read-only")
	line("level", fmt.Sprint(p.Level))
	if p.Help != "" {
		line("help", p.Help)
	}
	choices := p.Choices
	if p.Type == "bool" {
		choices = []choice{{0, "false"}, {1, "true"}}
	}
	for _, c := range choices {
		line("enumerator", fmt.Sprintf("value:%d:%s", c.Value, c.Name))
	}
	line("deprecated", "no")
	line("type", p.ompiType())
	if name != p.Name {
		line("synonym_of:name", p.Name)
	} else {
		for _, synonym := range p.Synonyms {
			line("synonym:name", synonym)
		}
	}
	line("disabled", fmt.Sprint(p.disabled))
}
