package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/ompi-go/ompi-go/params/mca"
)

// explanations answer --explain.
type explanations []explanation

type explanation struct {
	parameter
	Layers []layer `json:"layers"` // strongest first
}

// layer is what one source says of a parameter.
type layer struct {
	Layer string `json:"layer"`
	Set   bool   `json:"set"`
	Won   bool   `json:"won"`
	Name  string `json:"name,omitempty"` // as written there
	Value string `json:"value"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`

	text string
}

// explain answers even if values are bad, since that is when it is needed most.
func (c *command) explain() (report, error) {
	config, bad := c.configure()
	if config == nil {
		return nil, bad
	}
	var all explanations
	for _, name := range c.subjects {
		p, err := config.Params.Lookup(name)
		if err != nil {
			return nil, errors.Join(err, bad)
		}
		all = append(all, explanation{newParameter(p), layersOf(p)})
	}
	return all, bad
}

func layersOf(p mca.Parameter) []layer {
	var layers []layer
	for kind := mca.OverrideFile; kind > mca.Default; kind-- {
		before := len(layers)
		for i, a := range p.Given {
			if a.Origin.Layer == kind {
				layers = append(layers, layer{
					Layer: kind.String(), Set: true, Won: i == 0, Name: a.Name, Value: a.Value,
					File: a.Origin.File, Line: a.Origin.Line, text: a.String(),
				})
			}
		}
		if len(layers) == before && kind != mca.ListedFile && kind != mca.Program {
			layers = append(layers, layer{Layer: kind.String(), text: "-"})
		}
	}
	return append(layers, layer{
		Layer: mca.Default.String(), Set: true, Won: p.Origin.IsDefault(), Name: p.Name, Value: p.Default, text: fmt.Sprintf("%q", p.Default),
	})
}

func (all explanations) writeText(w *bytes.Buffer) {
	for i, e := range all {
		if i > 0 {
			w.WriteString("\n")
		}
		fmt.Fprintf(w, "%s = %q\n  %s\n  Allowed: %s\n", e.Name, e.Value, e.Help, e.Allowed)
		if len(e.Synonyms) > 0 {
			fmt.Fprintf(w, "  Synonyms: %s\n", strings.Join(e.Synonyms, ", "))
		}
		w.WriteString("\n")
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, l := range e.Layers {
			verdict := ""
			if l.Won {
				verdict = "wins"
			} else if l.Set {
				verdict = "loses"
			}
			_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", l.Layer, verdict, l.text)
		}
		_ = table.Flush() // into memory
	}
}
