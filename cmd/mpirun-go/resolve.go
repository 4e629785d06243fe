package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// resolve makes a job of the command line, the parameters and the allocation.
func (c *commandLine) resolve(environ []string) (job launch.Job, err error) {
	getenv := func(name string) string { return inherit.Getenv(environ, name) }
	job = c.job
	if err := c.configure(&job, environ); err != nil {
		return job, err
	}
	if text := getenv("MPIEXEC_TIMEOUT"); text != "" && job.Timeout == 0 {
		if job.Timeout, err = parseTimeout(text); err != nil {
			return job, fmt.Errorf("MPIEXEC_TIMEOUT is %q: %w", text, err)
		}
	}
	c.warnOfIgnoredVariables(getenv)
	hosts := job.Settings.Hosts
	if c.parts[0].hostfile != nil { // It replaces the default hosts, whose file then need not exist.
		hosts.DefaultFile, hosts.DefaultList = "none", nil
	}
	var warnings []string
	if job.Allocation, warnings, err = hosts.Allocation(getenv); err != nil {
		return job, err
	}
	c.warn(warnings...)
	for i, p := range c.parts {
		if job.Programs[i].Placement, err = c.request(p, job); err != nil {
			return job, err
		}
	}
	job.SpawnPolicy = job.Programs[0].Placement.Policy.ForSpawning(job.Settings.Placement)
	return job, nil
}

// configure checks the parameters here, so that a bad one is reported once and not by every rank.
// Each program may have variables of its own.
func (c *commandLine) configure(job *launch.Job, environ []string) error {
	sources := c.sources
	sources.Launcher = true
	for i, p := range c.parts {
		env := slices.Concat(c.sharedEnv, p.env)
		sources.Environ = slices.Concat(environ, env)
		config, err := core.Configure(sources)
		if err != nil {
			return err
		}
		if i == 0 {
			job.Settings = config.Launch
		}
		c.warn(config.Params.Warnings()...)
		// Export has the parameters among env too, unless an option beats them.
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "OMPI_MCA_") })
		job.Programs = append(job.Programs, launch.Program{Args: p.program(), Env: slices.Concat(config.Params.Export(), env), Dir: p.dir})
	}
	for _, override := range c.overrides {
		override(&job.Settings)
	}
	return nil
}

// program returns the program and its arguments, having looked for it in the folders of --path.
func (p part) program() []string {
	if p.path != "" && !strings.Contains(p.args[0], "/") {
		if path, err := node.Find(p.args[0], ".", p.path); err == nil {
			return append([]string{path}, p.args[1:]...)
		}
	}
	return p.args
}

// request says where a program's ranks go. The first program's hosts and placement are the defaults of the others.
func (c *commandLine) request(p part, job launch.Job) (place.Request, error) {
	first := c.parts[0]
	if p.hosts == nil && p.hostfile == nil {
		p.hosts = first.hosts
	}
	if p.hostfile == nil {
		p.hostfile = first.hostfile
	}
	directives := p.placement.Over(first.placement).Over(c.placement)
	directives.Rankfile = c.placement.Rankfile // which holds whatever the mapping
	mentions := p.hosts
	if mentions == nil {
		mentions = p.hostfile
	}
	policy, err := directives.Over(job.Settings.Placement).Policy(mentions)
	if err != nil {
		return place.Request{}, err
	}
	request, err := job.Allocation.Request(p.ranks, policy, p.hosts, p.hostfile)
	if outside := job.Allocation.Outside(request.Hosts); outside != nil {
		c.warn(fmt.Sprintf("%s does not have %s", job.Allocation.Source, place.SomeOf(outside)))
	}
	return request, err
}

func (c *commandLine) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(c.warnings, warning) {
			c.warnings = append(c.warnings, warning)
		}
	}
}
