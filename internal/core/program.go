package core

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Program is one part of a job to spawn, as the user has described it.
type Program struct {
	Command   string
	Args, Env []string
	Ranks     int
	Hints     map[string]string
}

// program is a Program whose hints have been read.
type program struct {
	args, env       []string // args begins with the command
	ranks, appNum   int
	dir             string
	dirGiven        bool
	hosts, hostfile string
}

func (p *Program) resolve(index int) (program, error) {
	r := program{env: slices.Clone(p.Env), ranks: p.Ranks, appNum: index, hosts: p.Hints["host"], dirGiven: p.Hints["wdir"] != ""}
	for entry := range strings.SplitSeq(p.Hints["env"], "\n") {
		if entry = strings.TrimSuffix(entry, "\r"); entry != "" {
			r.env = append(r.env, entry)
		}
	}
	if err := p.check(r.env); err != nil {
		return r, err
	}
	var err error
	if soft := p.Hints["soft"]; soft != "" {
		if r.ranks, err = mostRanks(soft, p.Ranks); err != nil {
			return r, err
		}
	}
	if text := p.Hints["appnum"]; text != "" {
		if r.appNum, err = strconv.Atoi(text); err != nil || r.appNum < 0 {
			return r, mpierr.New(mpierr.InfoValue, "the hint appnum must be a number from 0 up, not %q", text)
		}
	}
	if r.dir, err = filepath.Abs(p.Hints["wdir"]); err != nil {
		return r, mpierr.New(mpierr.Spawn, "there is no working folder: %w", err)
	}
	if file := p.Hints["hostfile"]; file != "" {
		r.hostfile, _ = filepath.Abs(file) // as above
	}
	r.args = append([]string{p.find(r.dir)}, p.Args...)
	return r, nil
}

func (p *Program) check(env []string) error {
	switch {
	case p.Command == "":
		return mpierr.New(mpierr.Arg, "the command is empty")
	case p.Ranks < 1 || p.Ranks > modex.MaxRanks:
		return mpierr.New(mpierr.Arg, "a program has 1 to %d ranks, not %d", modex.MaxRanks, p.Ranks)
	case strings.ContainsRune(p.Command+strings.Join(p.Args, "")+strings.Join(env, ""), 0):
		return mpierr.New(mpierr.Arg, "no command, argument or variable can hold a NUL")
	}
	for _, entry := range env {
		if strings.Index(entry, "=") < 1 {
			return mpierr.New(mpierr.Arg, "a variable has the form NAME=VALUE, not %q", entry)
		}
	}
	return nil
}

// find looks along the hint path, in the new working folder and in the caller's.
// A command that is not there is left to the launcher.
func (p *Program) find(dir string) string {
	if filepath.IsAbs(p.Command) {
		return p.Command
	}
	folders := filepath.SplitList(p.Hints["path"])
	if _, err := exec.LookPath(p.Command); err != nil || strings.Contains(p.Command, "/") {
		folders = append(folders, dir, ".")
	}
	for _, folder := range folders {
		if path, err := filepath.Abs(filepath.Join(folder, p.Command)); err == nil {
			if _, err := exec.LookPath(path); err == nil {
				return path
			}
		}
	}
	return p.Command
}

// mostRanks returns the greatest number up to limit in a list of a, a:b and a:b:step. Launchers oversubscribe, so any can be had.
func mostRanks(soft string, limit int) (most int, _ error) {
	for item := range strings.SplitSeq(soft, ",") {
		var numbers []int
		for field := range strings.SplitSeq(item, ":") {
			n, err := strconv.ParseInt(strings.TrimSpace(field), 10, 32)
			if numbers = append(numbers, int(n)); err != nil || len(numbers) > 3 || len(numbers) == 3 && n == 0 {
				return 0, mpierr.New(mpierr.InfoValue, "the hint soft must be a list such as 1,4:8,10:20:2, not %q", soft)
			}
		}
		first, last, step := numbers[0], numbers[min(1, len(numbers)-1)], 1
		if len(numbers) == 3 {
			step = numbers[2]
		}
		if step < 0 && last <= first {
			first, last, step = first-(first-last)/step*step, first, -step
		}
		if last = min(last, limit); step > 0 && first <= last {
			most = max(most, last-(last-first)%step)
		}
	}
	if most == 0 {
		return 0, mpierr.New(mpierr.Spawn, "the hint soft, %q, allows no number of ranks from 1 to %d", soft, limit)
	}
	return most, nil
}

func (p *program) mayLeaveHost() bool { return p.hosts != "" || p.hostfile != "" }

// forControl is the program as mpirun-go takes it.
func (p *program) forControl() control.Program {
	return control.Program{
		Args: control.Bytes(p.args), Env: control.Bytes(p.env), Ranks: p.ranks, AppNum: p.appNum,
		Dir: []byte(p.dir), DirHint: !p.dirGiven, Hosts: p.hosts, Hostfile: p.hostfile,
	}
}

// forLauncher is the program as other launchers take it. Hydra would end the
// job for a command or a folder that is missing, so those are looked for here.
func (p *program) forLauncher() (rte.Program, error) {
	if !p.mayLeaveHost() {
		_, commandErr := exec.LookPath(p.args[0])
		_, dirErr := os.ReadDir(p.dir)
		if err := cmp.Or(commandErr, dirErr); err != nil {
			return rte.Program{}, fmt.Errorf("cannot start %s: %w", p.args[0], err)
		}
	}
	r := rte.Program{Args: p.args, Ranks: p.ranks, Hints: map[string]string{"wdir": p.dir}}
	if len(p.env) > 0 { // for which PMI-1 has no field
		r.Args = slices.Concat([]string{"/usr/bin/env"}, p.env, p.args)
	}
	for key, value := range map[string]string{"host": p.hosts, "hostfile": p.hostfile} {
		if value != "" {
			r.Hints[key] = value
		}
	}
	return r, nil
}
