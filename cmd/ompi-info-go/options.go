package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/params/mca"
)

// question is what a run is for, by the option that asks it.
type question string

const (
	askListing question = ""
	askHelp    question = "--help"
	askVersion question = "--version"
	askExplain question = "--explain"
	askCheck   question = "--check"
	askSelect  question = "--select"
)

type format int

const (
	formatText format = iota
	formatParsable
	formatJSON
)

// maxRanks bounds the job that --select starts inside this process.
const maxRanks = 1024

// options is the command line.
type options struct {
	question question
	subjects []string // the parameters to explain, or the files to check
	format   format
	sources  mca.Sources
	ranks    int // 0 unless given

	// What a listing shows.
	all          bool
	groups       []group
	level        int // 0 unless given
	typeName     string
	selectedOnly bool
	facts        []string // prefixes of their keys
}

// group is the arguments of one --param: comma lists, or "all".
type group struct{ frameworks, components string }

// option is a row of the table from which both the parser and the help work.
// The flag package cannot read these, since some take two arguments.
type option struct {
	names     string // the first is shown
	arguments string
	help      string // empty for one that is accepted only for the sake of ompi_info's users
	apply     func(args []string) error
}

func (o *options) table() []option {
	set := func(change func()) func([]string) error {
		return func([]string) error { change(); return nil }
	}
	fact := func(key string) func([]string) error { return set(func() { o.facts = append(o.facts, key) }) }
	return []option{
		{"all a", "", "list every parameter as well", set(func() { o.all = true })},
		{"param params", "FRAMEWORK COMPONENT", `list their parameters; each is a name, a comma list or "all"`, func(args []string) error {
			o.groups = append(o.groups, group{strings.ToLower(args[0]), strings.ToLower(args[1])})
			return nil
		}},
		{"level l", "N", "list parameters up to level N: 1-3 users', 4-6 tuners', 7-9 developers'", number(&o.level, 9)},
		{"type t", "TYPE", "list parameters of one type: int, size_t, bool or string", o.setType},
		{"selected-only s", "", "leave out components that are excluded", set(func() { o.selectedOnly = true })},
		{"explain", "NAME", "show what each source says of a parameter, and which won", o.ask(askExplain)},
		{"check", "FILE", "report the faults of a parameter file, hostfile, rankfile or rules file", o.ask(askCheck)},
		{"select", "", "start a job, and show which components it chooses and why", o.ask(askSelect)},
		{"n np", "N", "give that job N ranks (default 2); under a launcher, leave this out", number(&o.ranks, maxRanks)},
		{"mca gmca", "NAME VALUE", "set a parameter, as for mpirun-go", func(args []string) error {
			o.sources.CommandLine = append(o.sources.CommandLine, mca.Setting{Name: args[0], Value: args[1]})
			return nil
		}},
		{"tune", "FILE", "read parameters from a file or a built-in profile, as for mpirun-go", func(args []string) error {
			o.sources.TuneFiles = append(o.sources.TuneFiles, args[0])
			return nil
		}},
		{"parsable parseable", "", "print ompi_info's lines of colon-separated fields", set(func() { o.format = formatParsable })},
		{"json", "", "print JSON", set(func() { o.format = formatJSON })},
		{"version V", "", "print the version", o.ask(askVersion)},
		{"help h", "", "print this help", o.ask(askHelp)},

		{"pretty-print", "", "", set(func() { o.format = formatText })},
		{"config c", "", "", fact("config:")},
		{"arch", "", "", fact("config:arch")},
		{"path", "NAME", "", o.addPath},
		{"internal show-failed", "", "", set(func() {})},
		{"color", "WHEN", "", set(func() {})},
	}
}

func (o *options) ask(q question) func([]string) error {
	return func(args []string) error {
		if o.question != askListing && o.question != q {
			return fmt.Errorf("it cannot be combined with %s", o.question)
		}
		o.question, o.subjects = q, append(o.subjects, args...)
		return nil
	}
}

func number(into *int, highest int) func([]string) error {
	return func(args []string) error {
		n, err := strconv.Atoi(args[0])
		if err != nil || n < 1 || n > highest {
			return fmt.Errorf("%q is not a number from 1 to %d", args[0], highest)
		}
		*into = n
		return nil
	}
}

func (o *options) setType(args []string) error {
	if o.typeName = args[0]; !slices.Contains([]string{"int", "size_t", "bool", "string"}, o.typeName) {
		return fmt.Errorf("%q is not int, size_t, bool or string", o.typeName)
	}
	return nil
}

func (o *options) addPath(args []string) error {
	if args[0] != "all" && args[0] != "sysconfdir" {
		return fmt.Errorf("ompi-go has no %s; its only path is sysconfdir", args[0])
	}
	o.facts = append(o.facts, "path:")
	return nil
}

func (o *options) parse(args []string) error {
	table := o.table()
	for len(args) > 0 {
		flag, attached, hasAttached := strings.Cut(args[0], "=")
		at := slices.IndexFunc(table, func(opt option) bool {
			return strings.HasPrefix(flag, "-") && slices.Contains(strings.Fields(opt.names), strings.TrimLeft(flag, "-"))
		})
		if at < 0 {
			return fmt.Errorf("unknown option %q; see --help", args[0])
		}
		count := len(strings.Fields(table[at].arguments))
		if args = args[1:]; hasAttached {
			args = append([]string{attached}, args...)
		}
		switch {
		case hasAttached && count == 0:
			return fmt.Errorf("%s takes no value", flag)
		case len(args) < count || slices.ContainsFunc(args[:count], func(arg string) bool { return strings.HasPrefix(arg, "--") }):
			return fmt.Errorf("%s needs %s", flag, table[at].arguments)
		}
		if err := table[at].apply(args[:count]); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
		args = args[count:]
	}
	return o.validate()
}

// validate refuses options that would have no effect.
func (o *options) validate() error {
	if o.ranks != 0 && o.question != askSelect {
		return errors.New("-n is only for --select")
	}
	if o.question == askListing || o.question == askHelp || o.question == askVersion {
		return nil
	}
	switch {
	case o.format == formatParsable:
		return fmt.Errorf("%s has no parsable form; use --json", o.question)
	case o.listsParameters() || o.facts != nil:
		return fmt.Errorf("%s cannot be combined with the options of a listing, such as --all and --param", o.question)
	case o.question == askCheck && (o.sources.CommandLine != nil || o.sources.TuneFiles != nil):
		return errors.New("--check reads each file on its own, so --mca and --tune do not apply")
	}
	return nil
}

func (o *options) listsParameters() bool {
	return o.all || o.groups != nil || o.level != 0 || o.typeName != ""
}

func usage() string {
	var text strings.Builder
	text.WriteString("Usage: ompi-info-go [OPTION]...\n\nWith no option, lists the components and whether each can run here.\n\n")
	for _, opt := range new(options).table() {
		if opt.help == "" {
			continue
		}
		name, _, _ := strings.Cut(opt.names, " ")
		fmt.Fprintf(&text, "  %-28s %s\n", strings.Repeat("-", min(len(name), 2))+name+" "+opt.arguments, opt.help)
	}
	text.WriteString("\nThe exit code is 1 if the command line or the configuration is bad.\n")
	return text.String()
}
