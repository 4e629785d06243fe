package colltest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
	"github.com/ompi-go/ompi-go/params"
)

// component serves every communicator with one function.
type component func(coll.Comm, *coll.Call) (coll.Plan, error)

func (component) Open(*framework.Host) error { return nil }
func (component) Close() error               { return nil }

func (c component) Module(comm coll.Comm) (coll.Module, error) {
	return coll.ModuleFunc(func(call *coll.Call) (coll.Plan, error) { return c(comm, call) }), nil
}

func (c component) factory(name string) framework.Factory {
	return coll.Framework.Factory(framework.Info{Name: name}, func(*params.Scope) coll.Component { return c })
}

type algorithm func(b *coll.Builder, c *coll.Call)

func (a algorithm) component() component {
	return func(_ coll.Comm, call *coll.Call) (coll.Plan, error) {
		var b coll.Builder
		a(&b, call)
		return b.Plan("mine"), nil
	}
}

func flatBcast(b *coll.Builder, c *coll.Call) {
	for peer := range c.Size {
		if c.IsRoot() && peer != c.Rank {
			b.Send(peer, c.Recv())
		}
	}
	if !c.IsRoot() {
		b.Recv(c.Root, c.Recv())
	}
}

// collect fetches every rank's input into Temp.
func collect(b *coll.Builder, c *coll.Call) coll.Range {
	all := b.Temp(c.Size * c.Bytes)
	for peer := range c.Size {
		b.Send(peer, c.Input())
		b.Recv(peer, all.Block(peer, c.Bytes))
	}
	b.Wait()
	return all
}

// reducing has each rank reduce the inputs of the ranks that order lists.
func reducing(order func(c *coll.Call) []int) algorithm {
	return func(b *coll.Builder, c *coll.Call) {
		all, ranks := collect(b, c), order(c)
		b.Copy(c.Output(), all.Block(ranks[0], c.Bytes))
		for _, rank := range ranks[1:] {
			b.Reduce(c.Output(), c.Output(), all.Block(rank, c.Bytes))
		}
	}
}

func inOrder(ranks ...int) algorithm { return reducing(func(*coll.Call) []int { return ranks }) }

func after(first, second algorithm) algorithm {
	return func(b *coll.Builder, c *coll.Call) {
		first(b, c)
		second(b, c)
	}
}

func gatherAll(b *coll.Builder, c *coll.Call) { b.Copy(c.Output(), collect(b, c)) }

func check(op coll.Op, c component) error {
	return colltest.Check(c.factory("subject"), colltest.Options{Ops: []coll.Op{op}, Comms: []colltest.Comm{{Size: 3}}, Bytes: []int{16, 0}})
}

func wantFinding(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a finding with %q", err, words)
	}
}

func TestSoundSchedulesPass(t *testing.T) {
	for op, sound := range map[coll.Op]algorithm{coll.Bcast: flatBcast, coll.Allreduce: inOrder(0, 1, 2), coll.Allgather: gatherAll} {
		if err := check(op, sound.component()); err != nil {
			t.Error(err)
		}
	}
}

func TestBrokenSchedulesAreCaught(t *testing.T) {
	var nothing coll.Range
	for _, c := range []struct {
		op      coll.Op
		finding string
		broken  algorithm
	}{
		{coll.Barrier, "deadlock, if each send waits", func(b *coll.Builder, c *coll.Call) {
			b.Send((c.Rank+1)%3, nothing)
			b.Wait()
			b.Recv((c.Rank+2)%3, nothing)
		}},
		{coll.Barrier, "before rank 1 has entered", func(b *coll.Builder, c *coll.Call) {
			b.Exchange((c.Rank+1)%3, nothing, (c.Rank+2)%3, nothing)
		}},
		{coll.Bcast, "rank 0 waits to send", after(flatBcast, func(b *coll.Builder, c *coll.Call) {
			if c.IsRoot() {
				b.Send(1, c.Recv()) // nobody receives it
			}
		})},
		{coll.Bcast, "holds nothing defined, and should hold the input of rank 0", func(*coll.Builder, *coll.Call) {}},
		{coll.Bcast, "in flight", after(flatBcast, func(b *coll.Builder, c *coll.Call) { b.Copy(b.Temp(c.Bytes), c.Recv()) })},
		{coll.Bcast, "must leave as it is", after(func(b *coll.Builder, c *coll.Call) {
			saved := b.Temp(c.Bytes)
			b.Copy(saved, c.Recv())
			b.Copy(c.Recv(), saved)
		}, flatBcast)},
		{coll.Bcast, "who talks to whom differs", func(b *coll.Builder, c *coll.Call) {
			if c.Bytes > 0 {
				flatBcast(b, c)
			}
		}},
		{coll.Bcast, "sends 16 bytes, but rank", func(b *coll.Builder, c *coll.Call) {
			if c.IsRoot() {
				flatBcast(b, c)
			} else {
				b.Recv(c.Root, c.Recv().Slice(0, c.Bytes/2))
			}
		}},
		{coll.Bcast, "it panics", func(*coll.Builder, *coll.Call) { panic("out of ink") }},
		{coll.Allgather, "holds the input of rank 1 from byte 0, and should hold the input of rank 0", after(gatherAll,
			func(b *coll.Builder, c *coll.Call) {
				b.Copy(c.Output().Block(0, c.Bytes), c.Output().Block(1, c.Bytes))
			})},
		{coll.Allgather, "in flight", func(b *coll.Builder, c *coll.Call) {
			outgoing := b.Temp(c.Bytes)
			b.Send(0, outgoing)
			b.Copy(outgoing, c.Input())
		}},
		{coll.Allreduce, "out of rank order", inOrder(0, 2, 1)},
		{coll.Allreduce, "lacks the contribution of rank 1", inOrder(0, 2)},
		{coll.Allreduce, "not one from each", inOrder(0, 1, 1)},
		{coll.Allreduce, "writes to the Send space", func(b *coll.Builder, c *coll.Call) { b.Recv(0, c.Send()) }},
		{coll.Allreduce, "nothing has defined", func(b *coll.Builder, c *coll.Call) { b.Reduce(c.Output(), c.Input(), b.Temp(c.Bytes)) }},
		{coll.Allreduce, "reduces byte 0 of some inputs with byte 8", func(b *coll.Builder, c *coll.Call) {
			b.Reduce(b.Temp(8), c.Input().Block(0, 8), c.Input().Block(1, 8))
		}},
		{coll.Allreduce, "bits can differ", reducing(func(c *coll.Call) []int {
			if c.Commutative {
				return []int{c.Rank, (c.Rank + 1) % 3, (c.Rank + 2) % 3}
			}
			return []int{0, 1, 2}
		})},
		{coll.Scan, "contribution of rank 0 twice", inOrder(0, 0)},
		{coll.Exscan, "must leave as it is", inOrder(0)},
		{coll.ReduceScatterBlock, "holds the result from byte 0 on, and should from byte 16", func(b *coll.Builder, c *coll.Call) {
			first := *c
			first.Op = coll.Allreduce // of everybody's first block
			inOrder(0, 1, 2)(b, &first)
		}},
	} {
		t.Run(c.finding, func(t *testing.T) { wantFinding(t, check(c.op, c.broken.component()), c.finding) })
	}
}

func TestRanksMustChooseAlike(t *testing.T) {
	for finding, atRoot := range map[string]func(coll.Plan) (coll.Plan, error){
		"rank 0 takes subject/other, and rank 1 takes subject/mine": func(p coll.Plan) (coll.Plan, error) {
			p.Algorithm = "other"
			return p, nil
		},
		"rank 0 takes no schedule": func(p coll.Plan) (coll.Plan, error) { return p, framework.Decline("not here") },
		"out of paper":             func(p coll.Plan) (coll.Plan, error) { return p, errors.New("out of paper") },
	} {
		wantFinding(t, check(coll.Bcast, func(comm coll.Comm, call *coll.Call) (coll.Plan, error) {
			plan, err := algorithm(flatBcast).component()(comm, call)
			if call.IsRoot() {
				return atRoot(plan)
			}
			return plan, err
		}), finding)
	}
}

func TestSubCallsAreFollowed(t *testing.T) {
	// It hands a broadcast on one node down to the subgroup of that node.
	delegating := func(change func(*coll.SubCall, *coll.Call)) framework.Factory {
		return component(func(_ coll.Comm, c *coll.Call) (coll.Plan, error) {
			if c.Attr.Group() != coll.Whole {
				return coll.Plan{}, framework.Decline("not on a subgroup")
			}
			sub := coll.SubCall{Op: coll.Bcast, Group: coll.Node, Root: c.Root, Bytes: c.Bytes, Recv: c.Recv()}
			change(&sub, c)
			var b coll.Builder
			b.Sub(sub)
			return b.Plan("delegate"), nil
		}).factory("subject")
	}
	same := func(*coll.SubCall, *coll.Call) {}
	with := func(below algorithm) colltest.Options {
		return colltest.Options{
			Ops: []coll.Op{coll.Bcast}, Comms: []colltest.Comm{{Size: 3}}, Others: []framework.Factory{below.component().factory("below")},
		}
	}
	if err := colltest.Check(delegating(same), with(flatBcast)); err != nil {
		t.Error(err)
	}
	wantFinding(t, colltest.Check(delegating(same), with(func(*coll.Builder, *coll.Call) {})), "nothing defined")
	wantFinding(t, colltest.Check(delegating(same), colltest.Options{Ops: []coll.Op{coll.Bcast}}), "add one to Options.Others")
	for finding, change := range map[string]func(*coll.SubCall, *coll.Call){
		"with root":            func(s *coll.SubCall, c *coll.Call) { s.Root = c.Rank },
		"not in that subgroup": func(s *coll.SubCall, _ *coll.Call) { s.Group = coll.NodeLeaders },
	} {
		wantFinding(t, colltest.Check(delegating(change), with(flatBcast)), finding)
	}
}

func TestAnEmptyProofIsNoProof(t *testing.T) {
	shy := component(func(coll.Comm, *coll.Call) (coll.Plan, error) { return coll.Plan{}, framework.Decline("too shy") })
	wantFinding(t, check(coll.Bcast, shy), "too shy")
	wantFinding(t, colltest.Check(shy.factory("shy"), colltest.Options{Params: map[string]string{"coll": "^shy"}}), "excluded")
	wantFinding(t, colltest.Check(shy.factory("shy"), colltest.Options{Params: map[string]string{"coll_shy_priorty": "1"}}), "coll_shy_priorty")
	wantFinding(t, colltest.Check(shy.factory("shy"), colltest.Options{Comms: []colltest.Comm{{}}}), "no communicator")
	wantFinding(t, colltest.Check(shy.factory("shy"), colltest.Options{Bytes: []int{}}), "nothing was proved")
	wantFinding(t, colltest.Check(framework.Factory{}, colltest.Options{}), "not make a coll component")
}
