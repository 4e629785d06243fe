package main

import (
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/launch/node"
)

// choices returns the words that an option's first value can be, or nil if they are not known.
func (p part) choices(parameters []string) (words []string) {
	switch p.names[0] {
	case "--mca", "--explain":
		return parameters
	case "--abi":
		for _, abi := range cabi.All {
			words = append(words, abi.Name)
		}
		return append(words, node.NoInterface)
	}
	return nil
}

// bashCompletion leaves to the shell, which offers files, all that it does not know.
func bashCompletion(c command, u usage, parameters []string) string {
	var cases strings.Builder
	var options []string
	for p := range u.options {
		options = append(options, p.names...)
		if words := p.choices(parameters); words != nil {
			fmt.Fprintf(&cases, "\t%s) words='%s' ;;\n", strings.Join(p.names, "|"), strings.Join(words, " "))
		}
	}
	return fmt.Sprintf(`%[1]s() {
	local words=
	case $3 in
%[2]s	*) [[ $2 == -* ]] && words='%[3]s' ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o bashdefault -o default -F %[1]s %[4]s
`, "_"+strings.ReplaceAll(c.name, "-", "_"), &cases, strings.Join(options, " "), strings.Join(c.names(), " "))
}

func zshCompletion(c command, u usage, parameters []string) string {
	escape := strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`, `\`, `\\`).Replace
	var b strings.Builder
	fmt.Fprintf(&b, "#compdef %s\n\n_arguments \\\n", strings.Join(c.names(), " "))
	for p := range u.options {
		values := ""
		for i, value := range p.values {
			action := " "
			switch words := p.choices(parameters); {
			case i == 0 && words != nil:
				action = "(" + strings.Join(words, " ") + ")"
			case value == "FILE":
				action = "_files"
			case value == "DIR":
				action = "_directories"
			}
			values += ":" + escape(value) + ":" + action
		}
		for _, name := range p.names {
			fmt.Fprintf(&b, "\t'*%s[%s]%s' \\\n", name, escape(p.text), values)
		}
	}
	if strings.Contains(u.synopsis, "PROGRAM") {
		return b.String() + "\t'*::command:_normal'\n"
	}
	return b.String() + "\t'*:argument:_default'\n"
}
