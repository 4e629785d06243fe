package guest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/internal/version"
	"github.com/ompi-go/ompi-go/params/mca"
)

func (g *guest) configure(settings []protocol.Setting) (protocol.Description, error) {
	d := protocol.Description{Framework: g.factory.Framework(), Info: g.factory.Info()}
	d.Info.Version = cmp.Or(d.Info.Version, version.String())

	// Whether the component is on is for the rank to say.
	priority := mca.Setting{Name: d.Framework + "_" + d.Info.Name + "_priority", Value: "0"}
	sources := mca.Sources{NoFiles: true, Program: []mca.Setting{priority}}
	for _, s := range settings {
		sources.Program = append(sources.Program, mca.Setting{Name: s.Name, Value: string(s.Value)})
	}
	set, err := mca.Load(sources)
	if err == nil {
		err = g.role.register(g.factory, set)
	}
	if err != nil {
		return d, err
	}
	declared := slices.DeleteFunc(set.Parameters(), func(p mca.Parameter) bool {
		return p.Framework != d.Framework || p.Component != d.Info.Name || p.Name == priority.Name
	})
	for _, p := range declared {
		d.Parameters = append(d.Parameters, protocol.Parameter{
			Name: p.Name, Synonyms: p.Synonyms, Type: p.Type, Choices: p.Choices, Lowest: p.Lowest, Highest: p.Highest,
			Level: p.Level, Help: p.Help, Uniform: p.Uniform, Default: p.Default,
		})
	}
	if problems, ok := set.Err().(interface{ Unwrap() []error }); ok { //nolint:errorlint // the list itself is wanted
		for _, problem := range problems.Unwrap() {
			d.Rejections = append(d.Rejections, remark(declared, problem.Error()))
		}
	}
	for _, warning := range set.Warnings() {
		if r := remark(declared, warning); r.Name != "" {
			d.Warnings = append(d.Warnings, r)
		}
	}
	return d, nil
}

// remark takes the value and its source off the front of a message: only the
// rank knows where the value really came from.
func remark(declared []mca.Parameter, message string) protocol.Remark {
	for _, p := range declared {
		source := mca.Assignment{Name: p.Name, Value: p.Default}
		if len(p.Given) > 0 {
			source = p.Given[0]
		}
		if text, ok := strings.CutPrefix(message, source.String()+": "); ok {
			return protocol.Remark{Name: p.Name, Text: text}
		}
	}
	return protocol.Remark{Text: message}
}
