// Package paramdoc writes the files that are generated from the declarations of
// parameters: the reference page, and the commented file of every parameter.
package paramdoc

import (
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Command regenerates the files, from the root of the module.
const Command = "go generate ./conf"

// Files returns the text of each generated file, by its path in the module.
func Files() (map[string]string, error) {
	config, err := core.Configure(mca.Sources{NoFiles: true})
	if err != nil {
		return nil, err
	}
	all := sections(config.Params.Parameters(), config.Statuses())
	return map[string]string{
		"conf/openmpi-mca-params.conf": confFile(all),
		"docs/parameters.md":           referencePage(all),
	}, nil
}

// section is the parameters of one component, or a framework's own.
type section struct {
	title      string
	about      string
	parameters []mca.Parameter
}

func sections(parameters []mca.Parameter, statuses []registry.Status) []section {
	var all []section
	for _, p := range parameters {
		title := strings.TrimSuffix(p.Framework+" "+p.Component, " base")
		if len(all) == 0 || all[len(all)-1].title != title {
			all = append(all, section{title: title, about: about(p, statuses)})
		}
		last := &all[len(all)-1]
		last.parameters = append(last.parameters, p)
	}
	return all
}

// about describes the component that p belongs to, if it has one.
func about(p mca.Parameter, statuses []registry.Status) string {
	for _, s := range statuses {
		if s.Framework != p.Framework || s.Name != p.Component {
			continue
		}
		if len(s.Aliases) == 0 {
			return sentence(s.Help)
		}
		return fmt.Sprintf("%s Also called %s, in lists and in the names below.", sentence(s.Help), strings.Join(s.Aliases, " or "))
	}
	return ""
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

// describe returns all that is said of p in prose.
func describe(p mca.Parameter, aliased bool) string {
	text := sentence(p.Help)
	if p.Type != "bool" && p.Type != "string" {
		text += " Takes " + sentence(p.Allowed)
	}
	if p.Uniform {
		text += " Must be the same on all ranks."
	}
	var synonyms []string
	for _, synonym := range p.Synonyms {
		if !aliased || strings.HasPrefix(synonym, p.Framework+"_"+p.Component+"_") { // the section tells of the rest
			synonyms = append(synonyms, synonym)
		}
	}
	if synonyms != nil {
		text += " Also called " + strings.Join(synonyms, " or ") + "."
	}
	return text
}

func confFile(all []section) string {
	var w strings.Builder
	w.WriteString(comment("Every parameter of ompi-go, with its default. Copy this file to $HOME/.openmpi/mca-params.conf, " +
		"or for all users to /etc/openmpi/openmpi-mca-params.conf (an installed tree reads the one in its own etc instead), and remove the # from the settings that you change. " +
		"\"ompi-info-go --check FILE\" checks the result."))
	w.WriteString("#\n" + comment("Generated from the declarations by \""+Command+"\"."))
	covered := map[string]bool{} // a setting that components share stands once
	for _, s := range all {
		fmt.Fprintf(&w, "\n\n## %s\n%s", s.title, comment(s.about))
		for _, p := range s.parameters {
			if covered[p.Name] {
				continue
			}
			for _, synonym := range p.Synonyms {
				covered[synonym] = true
			}
			fmt.Fprintf(&w, "\n%s%s\n", comment(describe(p, s.about != "")), strings.TrimSpace("#"+p.Name+" = "+quoted(p.Default)))
		}
	}
	return w.String()
}

// quoted protects a default that a file would otherwise read differently.
func quoted(value string) string {
	if strings.ContainsAny(value, "# ") {
		return `"` + value + `"`
	}
	return value
}

// comment wraps text in lines that start with #.
func comment(text string) string {
	const width = 100
	var w strings.Builder
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width && line != "#" {
			w.WriteString(line + "\n")
			line = "#"
		}
		line += " " + word
	}
	if line != "#" {
		w.WriteString(line + "\n")
	}
	return w.String()
}

func referencePage(all []section) string {
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace
	var w strings.Builder
	fmt.Fprintf(&w, "<!-- Generated from the declarations by %q. -->\n\n# Parameters\n\n", Command)
	w.WriteString("[Configuration](configuration.md) tells where to set these and how values are written. Levels 1 to 3 are for users,\n" +
		"4 to 6 for tuners and 7 to 9 for developers. `ompi-info-go --all` shows the values in force.\n")
	for _, s := range all {
		fmt.Fprintf(&w, "\n## %s\n\n", s.title)
		if s.about != "" {
			w.WriteString(escape(s.about) + "\n\n")
		}
		w.WriteString("| Name | Default | Level | Meaning |\n| --- | --- | --- | --- |\n")
		for _, p := range s.parameters {
			def := "empty"
			if p.Default != "" {
				def = "`" + p.Default + "`"
			}
			fmt.Fprintf(&w, "| `%s` | %s | %d | %s |\n", p.Name, def, p.Level, escape(describe(p, s.about != "")))
		}
	}
	return w.String()
}
