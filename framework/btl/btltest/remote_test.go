package btltest_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/params"
)

// fabric is the regions of all cards, by key.
type fabric struct {
	flaw    string
	mu      sync.Mutex
	regions [][]byte
}

// card is a toy with remote memory as a network's is: accesses take effect in
// a later poll, a Put only at the next Flush, and few fit its queue.
type card struct {
	btl.Component
	*fabric
	host  *btl.Host
	pairs map[int]*queuePair
}

type queuePair struct {
	btl.Endpoint
	*card
	peer    int
	queue   []work
	puts    []func() error
	refused bool
}

type work struct {
	do   func() error
	loan btl.Loan
}

type cardRegion struct {
	*fabric
	index int
}

func (c *card) Open(host *btl.Host) error {
	c.host = host
	return c.Component.Open(host)
}

func (c *card) AddProcs(peers []int) []btl.Route {
	routes := c.Component.AddProcs(peers)
	for i, peer := range peers {
		c.pairs[peer] = &queuePair{Endpoint: routes[i].Endpoint, card: c, peer: peer}
		routes[i].Endpoint = c.pairs[peer]
	}
	return routes
}

func (c *card) DelProcs(peers []int) {
	for _, peer := range peers {
		if q := c.pairs[peer]; q != nil {
			q.Run()
		}
	}
	c.Component.DelProcs(peers)
}

func (c *card) Register(memory []byte) (btl.Region, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.regions) - 1; c.flaw == "reuses keys" && last >= 0 && c.regions[last] == nil {
		c.regions = c.regions[:last]
	}
	c.regions = append(c.regions, memory)
	return cardRegion{c.fabric, len(c.regions) - 1}, nil
}

func (r cardRegion) Key() []byte { return []byte{byte(r.index)} }

func (r cardRegion) Deregister() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.flaw != "never deregisters" {
		r.regions[r.index] = nil
	}
}

// touch returns what gives f the n bytes at an address.
func (q *queuePair) touch(at btl.Address, n int, f func(far []byte)) func() error {
	index := at.Key[0]
	return func() error {
		q.mu.Lock()
		defer q.mu.Unlock()
		memory := q.regions[index]
		if q.flaw == "checks no bounds" {
			memory = memory[:cap(memory)]
		}
		if at.Offset < 0 || at.Offset+n > len(memory) {
			return errors.New("no such memory")
		}
		f(memory[at.Offset:][:n])
		return nil
	}
}

func (q *queuePair) post(loan btl.Loan, do func() error) bool {
	if q.refused = len(q.queue) == toyQueue; !q.refused {
		q.queue = append(q.queue, work{do, loan})
		q.host.Progress.Defer(q)
	}
	return !q.refused
}

func (q *queuePair) Run() {
	due := q.queue
	q.queue = nil
	for _, w := range due {
		if w.loan.Return(w.do()); q.flaw == "completes twice" {
			w.loan.Return(nil)
		}
	}
	if q.refused && q.flaw != "never calls Ready" {
		q.refused = false
		q.host.Ready(q.peer)
	}
}

func (*queuePair) RemoteLimits() (btl.RemoteLimits, error) {
	return btl.RemoteLimits{Size: 1000, Atomic32: btl.AtomicSwap, Atomic64: btl.AtomicAdd | btl.AtomicCompareSwap}, nil
}

func (q *queuePair) Put(data []byte, to btl.Address, loan btl.Loan) bool {
	return q.post(loan, func() error {
		if q.flaw != "reads a Put late" {
			data = slices.Clone(data)
		}
		q.puts = append(q.puts, q.touch(to, len(data), func(far []byte) { copy(far, data) }))
		return nil
	})
}

func (q *queuePair) Get(data []byte, from btl.Address, loan btl.Loan) bool {
	if q.flaw == "gets from the start" {
		from.Offset = 0
	}
	return q.post(loan, q.touch(from, len(data), func(far []byte) { copy(data, far) }))
}

func (q *queuePair) Flush(loan btl.Loan) bool {
	return q.post(loan, func() (err error) {
		for ; len(q.puts) > 0 && q.flaw != "does not flush"; q.puts = q.puts[1:] {
			err = errors.Join(err, q.puts[0]())
		}
		return err
	})
}

func (q *queuePair) Atomic(a btl.Atomic, before []byte, at btl.Address, loan btl.Loan) bool {
	return q.post(loan, q.touch(at, len(before), func(far []byte) {
		var word [8]byte
		copy(word[:], far)
		copy(before, far)
		switch old := binary.LittleEndian.Uint64(word[:]); {
		case a.Op == btl.AtomicAdd:
			binary.LittleEndian.PutUint64(word[:], old+a.Operand)
		case a.Op == btl.AtomicSwap || old == a.Compare || q.flaw == "never compares":
			binary.LittleEndian.PutUint64(word[:], a.Operand)
		}
		copy(far, word[:])
	}))
}

func TestRemoteMemoryIsChecked(t *testing.T) {
	var all sync.WaitGroup
	for flaw, want := range map[string]string{
		"":                    "",
		"does not flush":      "the region is wrong after a Put of 1 bytes at offset 1 and a Flush",
		"reads a Put late":    "the region is wrong after a Put",
		"gets from the start": "has the wrong data",
		"checks no bounds":    "past the end of its region nor the Flush after it failed",
		"never deregisters":   "to a region that was deregistered",
		"reuses keys":         "to a region that was deregistered",
		"never compares":      "the region is wrong after the atomic 0x20 on 8 bytes",
		"completes twice":     "the loan of a Put was returned twice",
		"never calls Ready":   "Ready has not been called",
	} {
		all.Go(func() {
			toys, shared := (&toyWorld{}).factory(), &fabric{flaw: flaw}
			factory := btl.Framework.Factory(framework.Info{Name: "card"}, func(scope *params.Scope) btl.Component {
				inner, _ := toys.New(scope).(btl.Component)
				return &card{Component: inner, fabric: shared, pairs: map[int]*queuePair{}}
			})
			if want != "" {
				wantFinding(t, flaw, btltest.CheckRemote(factory, params.Setting{Name: "btltest_patience", Value: "2s"}), want)
			} else if err := btltest.CheckRemote(factory); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantFinding(t, "frames only", btltest.CheckRemote((&toyWorld{}).factory()), "is no btl.Remote")
}
