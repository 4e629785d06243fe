package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/params/mca"
)

func turnOn(change func(*commandLine)) action {
	return func(c *commandLine, _ []string) error {
		change(c)
		return nil
	}
}

// setChecked makes an option that overrides the launcher's parameters, which are read later.
func setChecked(change func(s *plm.Settings, value string) error) action {
	return func(c *commandLine, v []string) error {
		value := strings.Join(v, "")
		c.overrides = append(c.overrides, func(s *plm.Settings) { _ = change(s, value) }) // checked below
		return change(new(plm.Settings), value)
	}
}

func setText(change func(s *plm.Settings, value string)) action {
	return setChecked(func(s *plm.Settings, value string) error {
		change(s, value)
		return nil
	})
}

func set(change func(*plm.Settings)) action {
	return setText(func(s *plm.Settings, _ string) { change(s) })
}

// parameter makes an option that stands for --mca name.
func parameter(name string) action {
	return func(c *commandLine, v []string) error {
		c.sources.CommandLine = append(c.sources.CommandLine, mca.Setting{Name: name, Value: v[0]})
		return nil
	}
}

func setRanks(c *commandLine, v []string) (err error) {
	if strings.TrimSpace(v[0]) == "0" { // as in Open MPI, but a script's sum may have gone wrong
		c.warn("-n 0 starts a rank on each slot")
		c.part.ranks = 0
		return nil
	}
	c.part.ranks, err = place.ParseCount(v[0])
	return err
}

// perHost makes Open MPI's -N, or with rounds Hydra's -ppn.
func perHost(rounds bool) action {
	return func(c *commandLine, v []string) (err error) {
		c.part.placement.Rounds = rounds
		c.part.placement.PerHost, err = place.ParseCount(v[0])
		return err
	}
}

func readHostfile(c *commandLine, v []string) error {
	file, err := place.ReadFile(v[0])
	if c.part.hostfile != nil && !slices.Equal(c.part.hostfile, file.Lines) {
		c.warn(fmt.Sprintf("the hostfile %s replaces that of an earlier option", v[0]))
	}
	c.part.hostfile = file.Lines
	c.warn(file.Warnings...)
	return err
}

// direct makes an option that directs the placement of all programs.
func direct(change func(d *place.Directives, value string)) action {
	return func(c *commandLine, v []string) error {
		change(&c.placement, v[0])
		return c.placement.Check()
	}
}

// mapBy makes an option for a mapping, in which %s stands for the option's value. Scripts may
// give the mapping and its modifiers in several options.
func mapBy(form string) action {
	return func(c *commandLine, v []string) error {
		d := &c.part.placement
		switch text := strings.Replace(form, "%s", strings.Join(v, ""), 1); {
		case strings.HasPrefix(text, ":"):
			d.MapBy += text
		case strings.HasPrefix(d.MapBy, ":"):
			d.MapBy = text + d.MapBy
		case d.MapBy != "" && d.MapBy != text:
			c.warn(fmt.Sprintf("the mapping %s replaces %s, which an earlier option gave", text, d.MapBy))
			fallthrough
		default:
			d.MapBy = text
		}
		return d.Check()
	}
}

// bindTo is mapBy for a binding. The first that is given also holds for the programs that have none.
func bindTo(form string) action {
	return func(c *commandLine, v []string) error {
		c.part.placement.BindTo = strings.Replace(form, "%s", strings.Join(v, ""), 1)
		c.placement.BindTo = cmp.Or(c.placement.BindTo, c.part.placement.BindTo)
		return place.Directives{BindTo: c.part.placement.BindTo}.Check()
	}
}

// setTrace keeps the file out of the ranks' own working folders.
func setTrace(c *commandLine, v []string) error {
	if v[0] == "" || strings.HasPrefix(v[0], "-") {
		return errors.New("give the name of a file, such as trace.json")
	}
	if isProgram(v[0]) {
		return fmt.Errorf("%s is a program; give the name of the trace before it, such as trace.json", v[0])
	}
	path, err := filepath.Abs(v[0])
	return cmp.Or(err, parameter("mpi_trace")(c, []string{path}))
}

// isProgram tells the program that follows a --trace whose file was forgotten.
func isProgram(path string) bool {
	about, err := os.Stat(path)
	return err == nil && about.Mode().IsRegular() && about.Mode()&0o111 != 0 && filepath.Ext(path) != ".json" && filepath.Ext(path) != ".svg"
}

func setPrefix(c *commandLine, v []string) (err error) {
	c.job.Prefix, err = filepath.Abs(v[0])
	return err
}

// setLauncher takes Hydra's names for the ways to reach other hosts.
func setLauncher(c *commandLine, v []string) error {
	switch v[0] {
	case "ssh", "slurm":
		return parameter("plm")(c, v)
	case "rsh":
		return errors.Join(parameter("plm")(c, v), parameter("plm_rsh_agent")(c, v))
	case "fork":
		return parameter("plm")(c, []string{"isolated"})
	}
	return fmt.Errorf("%.40q is none of ssh, rsh, slurm and fork; plm_rsh_agent takes any other remote shell", v[0])
}

// setResourceManager takes Hydra's names for the batch systems.
func setResourceManager(c *commandLine, v []string) error {
	list, known := map[string]string{"slurm": "slurm", "pbs": "pbs", "lsf": "lsf", "sge": "gridengine", "user": "^slurm,pbs,lsf,gridengine"}[v[0]]
	if !known {
		return fmt.Errorf("%.40q is none of slurm, pbs, lsf, sge and user", v[0])
	}
	return parameter("ras")(c, []string{list})
}

// variableValues follow the options that also take NAME=VALUE as one word.
const variableValues = "VARIABLE VALUE"

func exportVariable(c *commandLine, v []string) error {
	env := &c.part.env
	if len(c.parts) == 0 {
		env = &c.sharedEnv
	}
	if name, value, assigned := strings.Cut(v[0], "="); assigned {
		return addVariable(env, name, value)
	}
	if !passVariable(env, v[0]) {
		c.warn(fmt.Sprintf("-x %s: the variable is not set, so it is not passed on", v[0]))
	}
	return nil
}

func (c *commandLine) passVariables(env *[]string, list string) error {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		if !passVariable(env, name) {
			c.warn(fmt.Sprintf("the variable %s is not set, so it is not passed on", name))
		}
	}
	return nil
}

// passVariable adds the launcher's own value, or all values for NAME*. It reports whether the name is good for that.
func passVariable(env *[]string, name string) bool {
	prefix, many := strings.CutSuffix(name, "*")
	if !many {
		prefix += "="
	}
	before := len(*env)
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, prefix) {
			*env = append(*env, entry)
		}
	}
	return many || len(*env) > before
}

func addVariable(env *[]string, name, value string) error {
	if name == "" || strings.Contains(name, "=") {
		return fmt.Errorf("%q is not the name of a variable", name)
	}
	*env = append(*env, name+"="+value)
	return nil
}

func setStdin(c *commandLine, v []string) error {
	switch rank, err := strconv.ParseUint(v[0], 10, 31); {
	case v[0] == "none":
		c.job.StdinRank = launch.NoRank
	case v[0] == "all":
		c.job.StdinRank = launch.AllRanks
	case err != nil:
		return fmt.Errorf("%q is neither a rank nor all nor none", v[0])
	default:
		c.job.StdinRank = int(rank)
	}
	return nil
}

// output makes an option that stands for one directive of --output.
func output(directive string) action {
	return setChecked(func(s *plm.Settings, path string) error { return setOutputDirective(&s.Output, directive+path) })
}

func setOutput(s *plm.Settings, list string) error {
	for directive := range strings.SplitSeq(list, ",") {
		if err := setOutputDirective(&s.Output, directive); err != nil {
			return err
		}
	}
	return nil
}

// qualifier is what may end a directive of --output. Open MPI 4 has nojobid, which leaves the job's number out of paths.
var qualifier = regexp.MustCompile(`(?i)[:,](nocopy|nojobid)$`)

func setOutputDirective(o *plm.Output, directive string) error {
	numbered := true
	for match := qualifier.FindStringSubmatch(directive); match != nil; match = qualifier.FindStringSubmatch(directive) {
		directive = strings.TrimSuffix(directive, match[0])
		o.NoCopy, numbered = o.NoCopy || strings.EqualFold(match[1], "nocopy"), numbered && !strings.EqualFold(match[1], "nojobid")
	}
	name, path, _ := strings.Cut(directive, "=")
	name, err := place.Complete(name, "tag tag-detailed tag-fullname timestamp merge-stderr-to-stdout file directory nocopy")
	switch name {
	case "tag", "tag-fullname":
		o.Tag = true
	case "tag-detailed":
		o.Tag, o.Detailed = true, true
	case "timestamp":
		o.Timestamp = true
	case "merge-stderr-to-stdout":
		o.Merge = true
	case "nocopy":
		o.NoCopy = true
	case "file", "directory":
		if path == "" {
			return fmt.Errorf("%s needs a path", name)
		}
		o.ToFiles(path, name == "directory", numbered)
	}
	return err
}

// setPattern makes one of Hydra's options. What they send to a file goes only there.
func setPattern(field func(*plm.Output) *plm.Pattern, file bool) action {
	return setChecked(func(s *plm.Settings, text string) error {
		*field(&s.Output), s.Output.NoCopy = plm.Pattern(text), s.Output.NoCopy || file
		return plm.Pattern(text).Check()
	})
}

func parseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, errors.New("want seconds, or a time such as 90s or 2h")
	}
	return timeout, nil
}

func recovery(value string) action {
	return func(c *commandLine, _ []string) error { return parameter("mpi_ft_enable")(c, []string{value}) }
}

func withFaultTolerance(c *commandLine, v []string) error {
	switch strings.ToLower(v[0]) {
	case "ulfm", "mpi", "yes", "true", "1":
		return recovery("true")(c, nil)
	case "no", "false", "0":
		return recovery("false")(c, nil)
	}
	return fmt.Errorf("%.40q is none of ulfm, mpi and no", v[0])
}

// setRuntimeOptions takes those of Open MPI 5's list that have an option here.
func setRuntimeOptions(c *commandLine, v []string) error {
	for item := range strings.SplitSeq(v[0], ",") {
		name, value, _ := strings.Cut(item, "=")
		name, err := place.Complete(name, "donotlaunch fwd-environment get-stack-traces recoverable report-state-on-timeout show-progress timeout")
		if err != nil {
			return err
		}
		name = cmp.Or(map[string]string{"donotlaunch": "do-not-launch", "fwd-environment": "genvall", "recoverable": "enable-recovery"}[name], name)
		if on, err := strconv.ParseBool(cmp.Or(value, "true")); name != "timeout" && err != nil {
			return fmt.Errorf("%.40q is neither true nor false", value)
		} else if name != "timeout" && !on {
			continue
		}
		o, _ := findOption(name)
		if err := o.apply(c, []string{value}); err != nil {
			return err
		}
	}
	return nil
}
