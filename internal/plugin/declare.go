package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// declare repeats in scope what the plugin's factory declares, so that the rank's
// own loader finds and checks the values, and gives the plugin those.
func (p *plugin) declare(set *mca.Set, scope *params.Scope) {
	if p.process != nil {
		p.err = p.configure(set, scope)
	}
	if p.process == nil {
		for _, name := range p.unchecked {
			scope.String(p.short(name), "", "Not judged, since the plugin has not been started")
		}
	} else if priority, _ := set.Lookup(p.prefix() + "priority"); p.err != nil || strings.HasPrefix(priority.Value, "-") {
		p.process.stop()
	}
}

func (p *plugin) short(name string) string {
	return name[min(len(name), len(p.prefix())):]
}

// configure goes round more than once, since what a factory declares may depend on a value.
func (p *plugin) configure(set *mca.Set, scope *params.Scope) (err error) {
	var settings []protocol.Setting
	for {
		known := len(settings)
		for _, d := range p.description.Parameters {
			if err := p.redeclare(scope, d); err != nil {
				return fmt.Errorf("plugin %s declares %s wrongly: %w", p.path, d.Name, err)
			}
			here, _ := set.Lookup(d.Name) // it has just been declared
			if !here.Origin.IsDefault() && !slices.ContainsFunc(settings, func(s protocol.Setting) bool { return s.Name == d.Name }) {
				settings = append(settings, protocol.Setting{Name: d.Name, Value: []byte(here.Value)})
			}
		}
		if len(settings) == known {
			break
		}
		if p.description, err = ask(p.process, protocol.Configure, settings); err != nil {
			return err
		}
	}
	for _, r := range p.description.Warnings {
		scope.Warn(p.short(r.Name), r.Text)
	}
	for _, r := range p.description.Rejections {
		if r.Name == "" {
			return fmt.Errorf("plugin %s: %s", p.path, r.Text)
		}
		scope.Reject(p.short(r.Name), errors.New(r.Text))
	}
	return nil
}

func (p *plugin) redeclare(scope *params.Scope, d protocol.Parameter) error {
	name, opts := p.short(d.Name), []params.Option{params.Level(d.Level), params.Range(d.Lowest, d.Highest)}
	for _, synonym := range d.Synonyms {
		if strings.HasPrefix(synonym, p.prefix()) { // and not an alias's
			opts = append(opts, params.Synonyms(p.short(synonym)))
		}
	}
	if d.Uniform {
		opts = append(opts, params.Uniform())
	}
	number, err := strconv.Atoi(d.Default)
	switch d.Type {
	case "int":
		scope.Int(name, number, d.Help, opts...)
	case "size":
		scope.Size(name, number, d.Help, opts...)
	case "bool":
		scope.Bool(name, d.Default == "true", d.Help, opts...)
		return nil
	case "auto_bool":
		scope.AutoBool(name, d.Help, opts...)
		return nil
	case "duration":
		def, err := time.ParseDuration(d.Default)
		scope.Duration(name, def, d.Help, opts...)
		return err
	case "enum":
		if i := slices.IndexFunc(d.Choices, func(c params.Choice) bool { return c.Name == d.Default }); i >= 0 {
			number, err = d.Choices[i].Value, nil
		}
		scope.Enum(name, number, d.Choices, d.Help, opts...)
	case "verbosity":
		scope.Verbosity(name, d.Help, opts...)
		return nil
	case "list":
		scope.List(name, strings.FieldsFunc(d.Default, func(r rune) bool { return r == ',' }), d.Help, opts...)
		return nil
	default: // any other type passes as text, for the plugin's loader to check
		scope.String(name, d.Default, d.Help, opts...)
		return nil
	}
	return err
}
