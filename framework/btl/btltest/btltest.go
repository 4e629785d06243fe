// Package btltest checks a BTL against the contract of package btl.
//
//	func TestContract(t *testing.T) {
//		if err := btltest.Check(mybtl.Factory()); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// Run it with the race detector, which sees a BTL that calls its host without
// the instance's lock, or touches memory that it has given back.
package btltest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"strconv"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

const (
	ranks = 3

	// Patience is counted in ticks, so that a process short of CPU has more of it.
	ticks = 50

	// largestPayload is where the sizes end, if the limits do not end them before.
	largestPayload = 16 << 20
)

// Check runs a BTL, with the given parameters, in small jobs inside this
// process, and returns what it does wrong. The btl list names it, and no
// parameter file or environment variable is read.
//
// It checks the life cycle; payloads of all sizes up to the limits or 16 MiB,
// contiguous, strided and lent; order; traffic in all directions at once;
// back-pressure; Place; sending from inside Deliver; waking a sleeping rank;
// closing with frames under way; and peers that are dropped or vanish. Every
// frame is accounted for by its identifier, and every loan and goroutine too.
// If the BTL offers remote memory, the checks of [CheckRemote] follow.
//
// The ranks share a host, and a node unless the BTL then reaches nobody. One that
// reaches only its own process is spared the checks that need two.
//
// Check does not hang: it gives up when nothing has moved for the time of the
// setting btltest_patience, which is 20s by default. A call into the BTL that
// never returns is then left behind on its goroutine. A panic is not caught.
func Check(factory framework.Factory, settings ...params.Setting) error {
	return checkWith(factory, settings, func(k *kit) ([]check, error) {
		if k.noRemote != nil {
			return checks(), nil //nolint:nilerr // it is optional
		}
		return append(checks(), remoteChecks()...), nil
	})
}

// CheckRemote is Check for remote memory alone, which the BTL must offer: puts,
// gets and flushes of all sizes; full queues; offers; accesses outside a region, or during
// or after its end; each atomic that the limits list, also from several ranks at once; and
// dropping a peer with accesses under way.
func CheckRemote(factory framework.Factory, settings ...params.Setting) error {
	return checkWith(factory, settings, func(k *kit) ([]check, error) { return remoteChecks(), k.noRemote })
}

func checkWith(factory framework.Factory, settings []params.Setting, choose func(*kit) ([]check, error)) error {
	if factory.Framework() != btl.Framework.Name {
		return errors.New("btltest: the factory was not made by btl.Framework.Factory")
	}
	k := &kit{factory: factory, settings: settings}
	if err := k.prepare(); err != nil {
		return fmt.Errorf("btl %s: %w", factory.Info().Name, err)
	}
	chosen, err := choose(k)
	if err != nil {
		return fmt.Errorf("btl %s: %w", factory.Info().Name, err)
	}
	var findings []error
	for _, c := range chosen {
		if c.needsTwo && k.to == k.from {
			continue
		}
		if err := k.run(c); err != nil {
			findings = append(findings, fmt.Errorf("btl %s: %s: %w", factory.Info().Name, c.name, err))
			if errors.Is(err, errStalled) {
				break // the others would only wait as long for the same reason
			}
		}
	}
	return errors.Join(findings...)
}

var errStalled = errors.New("stalled")

// kit is what all the jobs of one Check share.
type kit struct {
	factory  framework.Factory
	settings []params.Setting
	patience time.Duration

	cut      node.Cut
	routes   []route // all that the BTL offers
	route            // the one that most checks use
	limits   btl.Limits
	noise    []byte // payloads are pieces of it
	refusals error
	noRemote error // why the route has no remote memory
}

type route struct{ from, to int }

func (r route) String() string { return fmt.Sprintf("from rank %d to rank %d", r.from, r.to) }

func (r route) back() route { return route{r.to, r.from} }

// load returns fresh parameters, and the BTL registered in them.
func (k *kit) load() (*mca.Set, *registry.Stack[btl.Component], error) {
	list := params.Setting{Name: "btl", Value: k.factory.Info().Name}
	set, err := mca.Load(mca.Sources{NoFiles: true, Program: append([]params.Setting{list}, k.settings...)})
	if err != nil {
		return nil, nil, err
	}
	stack, err := registry.Register(btl.Framework, []framework.Factory{k.factory}, set, io.Discard)
	return set, stack, err
}

// prepare reads the settings, and finds out whom the BTL reaches.
func (k *kit) prepare() error {
	set, _, err := k.load()
	if err != nil {
		return err
	}
	k.patience = set.Scope("btltest", "").Duration("patience", 20*time.Second,
		"How long nothing may move before a check gives up", params.Range(int(time.Millisecond), math.MaxInt/4))
	if err := set.Err(); err != nil {
		return err
	}
	for _, s := range k.settings {
		if !slices.ContainsFunc(set.Parameters(), func(p mca.Parameter) bool { return p.Name == s.Name || slices.Contains(p.Synonyms, s.Name) }) {
			return fmt.Errorf("it has no parameter %s", s.Name)
		}
	}
	for _, k.cut.Nodes = range []int{1, ranks} {
		if err := k.run(check{body: k.survey}); err != nil {
			return err
		}
		if len(k.routes) > 0 {
			k.noise = make([]byte, k.largest()+noiseOffsets)
			_, _ = rand.NewChaCha8([32]byte{}).Read(k.noise) // cannot fail
			return nil
		}
	}
	return fmt.Errorf("it reaches no process: %w", k.refusals)
}

func (k *kit) survey(j *job) {
	for _, r := range j.ranks {
		for to := range ranks {
			r.locked(func() {
				link := r.router.Link(to)
				if link.Err() != nil {
					k.refusals = link.Err()
					return
				}
				found := route{r.rank, to}
				if k.routes = append(k.routes, found); len(k.routes) == 1 || k.from == k.to && found.from != found.to {
					k.route, k.limits = found, r.limits(to)
					_, k.noRemote = link.Remote()
				}
			})
		}
	}
}

func (k *kit) largest() int { return max(k.limits.Frame, k.limits.Loan) }

// run makes a job for a check, and watches over it.
func (k *kit) run(c check) error {
	j := newJob(k)
	label := strconv.FormatUint(rand.Uint64(), 36) // goroutines inherit it, so those that are left can be found
	ended := make(chan struct{})
	go pprof.Do(context.Background(), pprof.Labels("btltest", label), func(context.Context) {
		defer close(ended)
		j.run(c)
	})
	// The job's own waits give up first, and know more.
	for moves, idle := int64(0), 0; ; {
		select {
		case <-ended:
			if err := j.err(); err != nil {
				return err
			}
			return k.awaitGoroutines(label)
		case <-time.After(k.patience / ticks):
			if now := j.moves.Load(); now != moves {
				moves, idle = now, 0
			} else if idle++; idle == 2*ticks {
				j.world.Abort(errStalled)
				return errors.Join(j.err(), fmt.Errorf("%w: a call into it does not return:\n%s", errStalled, goroutines(label)))
			}
		}
	}
}

func (k *kit) awaitGoroutines(label string) error {
	deadline := time.Now().Add(k.patience)
	for nap := time.Millisecond; ; nap = min(2*nap, 100*time.Millisecond) {
		left := goroutines(label)
		if len(left) == 0 {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w: Close has left goroutines behind:\n%s", errStalled, left)
		}
		time.Sleep(nap)
	}
}

// goroutines returns the stacks of those that carry a label.
func goroutines(label string) []byte {
	var profile bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Buffer takes all
	stacks := bytes.Split(profile.Bytes(), []byte("\n\n"))
	return bytes.Join(slices.DeleteFunc(stacks, func(s []byte) bool { return !bytes.Contains(s, []byte(label)) }), []byte("\n\n"))
}
