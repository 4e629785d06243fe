package main

import (
	"errors"
	"io"
	"strconv"

	"github.com/ompi-go/ompi-go/components/coll/tuned"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// A session forces one algorithm for good, and tuning must try them all. So it
// brings a component, trial, that gives a communicator a private copy of tuned
// with the algorithm that the communicator's Info names.

const parameterKey, valueKey = "trial_parameter", "trial_value"

var trialFactory = coll.Framework.Factory(
	framework.Info{Name: "trial", Priority: 1000, Always: true, Help: "The algorithm that mpibench-go --tune is timing"},
	func(*params.Scope) coll.Component { return new(trial) })

type trial struct {
	host *framework.Host
}

func (t *trial) Open(host *framework.Host) error {
	t.host = host
	return nil
}

func (t *trial) Close() error { return nil }

func (t *trial) Module(comm coll.Comm) (coll.Module, error) {
	name, named := comm.Info(parameterKey)
	value, _ := comm.Info(valueKey)
	if !named {
		return nil, framework.Decline("the communicator is not on trial")
	}
	_, stack, err := privateTuned(params.Setting{Name: name, Value: value})
	if err == nil {
		err = stack.Open(*t.host, func(e *registry.Entry[coll.Component], host *framework.Host) error { return e.Component.Open(host) })
	}
	if err != nil {
		return nil, err
	}
	return stack.Usable()[0].Component.Module(comm)
}

func privateTuned(settings ...params.Setting) (*mca.Set, *registry.Stack[coll.Component], error) {
	set, err := mca.Load(mca.Sources{NoFiles: true, Program: settings})
	if err != nil {
		return nil, nil, err
	}
	stack, err := registry.Register(coll.Framework, []framework.Factory{tuned.Factory()}, set, io.Discard)
	return set, stack, errors.Join(err, set.Err())
}

func forcing(op coll.Op, algorithm params.Choice) params.Setting {
	return params.Setting{Name: "coll_tuned_" + op.String() + "_algorithm", Value: strconv.Itoa(algorithm.Value)}
}

// onTrial returns a copy of c on which tuned does op by the given algorithm.
func onTrial(c *mpi.Comm, op coll.Op, algorithm params.Choice) (*mpi.Comm, error) {
	forced := forcing(op, algorithm)
	return c.DupWithInfo(mpi.Info{parameterKey: forced.Name, valueKey: forced.Value})
}

// algorithmsOf returns those that tuned has for an operation on so many ranks.
// The first is its own choice.
func algorithmsOf(op coll.Op, ranks int) (algorithms []params.Choice, _ error) {
	set, _, err := privateTuned()
	if err != nil {
		return nil, err
	}
	parameter, err := set.Lookup(forcing(op, params.Choice{}).Name)
	if err != nil {
		return nil, err
	}
	for _, choice := range parameter.Choices {
		set, _, err := privateTuned(forcing(op, choice))
		if err != nil {
			return nil, err
		}
		// One that only Open MPI has draws a warning.
		if len(set.Warnings()) == 0 && (choice.Name != "two_proc" || ranks == 2) {
			algorithms = append(algorithms, choice)
		}
	}
	return algorithms, nil
}
