package pmix

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// A launcher serves the store of a whole job. It sends only the key that is asked for, and
// fails the test for one that does not exist, if a real one would wait for it.
type launcher struct {
	size int

	mu        sync.Mutex
	committed map[bundleID]value
	inBarrier []func()
	gets      int
}

func (l *launcher) serve(s server, rank int) {
	for {
		tag, body, err := readFrame(s.socket)
		if err != nil {
			return
		}
		d := &decoder{rest: body}
		l.mu.Lock()
		switch command(d.field(1).byte()) {
		case cmdCommit:
			d.field(1).byte()
			d.field(1).byte()
			for _, p := range (&decoder{rest: d.bytes()}).pairs() {
				l.committed[bundleID{rank, p.key}] = p.value
			}
			s.write(tag, reply(statusOK))
		case cmdFence:
			if l.inBarrier = append(l.inBarrier, func() { s.write(tag, reply(statusOK)) }); len(l.inBarrier) == l.size {
				for _, release := range l.inBarrier {
					release()
				}
				l.inBarrier = nil
			}
		case cmdGet:
			d.field(1).text()
			owner := d.field(1).unsigned()
			waits := d.infos().find(atOnce.key).kind == typeUndefined
			key := string(d.field(1).text())
			v, exists := l.committed[bundleID{int(owner), key}]
			if waits {
				l.gets++
			}
			if !exists && !waits {
				s.write(tag, reply(statusNotFound))
				break
			}
			if !exists {
				s.t.Errorf("rank %d asks for %s, which rank %d has not committed", rank, key, owner)
				v = textValue("")
			}
			s.write(tag, values(uint32(owner), encoder(nil).pair(pair{key, v})))
		}
		l.mu.Unlock()
	}
}

func TestStore(t *testing.T) {
	t.Run("the first program", func(t *testing.T) { checkStore(t, 0) })
	t.Run("a later program", func(t *testing.T) { checkStore(t, 5) })
}

func checkStore(t *testing.T, earlierRounds int64) {
	for _, size := range []int{1, 2, fanIn, 2*fanIn + 1} {
		l := &launcher{size: size, committed: map[bundleID]value{}}
		description := jobOfSize(uint32(size))
		for rank := range uint32(size) {
			description = description.rankData(rank, onHost("a"))
		}
		var ranks sync.WaitGroup
		for rank := range size {
			c, err := dialAs(t, rank, func(s server) {
				s.greet(rank, description, earlierRounds)
				l.serve(s, rank)
			})
			wantError(t, err)
			ranks.Go(func() { exchange(t, c) })
		}
		ranks.Wait()
		if l.gets > 8*size {
			t.Errorf("%d ranks have made %d requests for values", size, l.gets)
		}
	}
}

func exchange(t *testing.T, c *Client) {
	rank, last := c.Self().Rank, c.Size()-1
	check := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	expect := func(owner int, key, want string) {
		data, found, err := c.Get(c.Self().Peer(owner), key)
		if got := fmt.Sprint(string(data), " ", found); got != want || err != nil {
			t.Errorf("rank %d of %d gets %q, %v for %s of rank %d; want %q", rank, c.Size(), got, err, key, owner, want)
		}
	}
	check(c.Put("key", []byte(strconv.Itoa(rank))))
	if c.Put("key", nil) == nil {
		t.Error("a key was put twice")
	}
	expect(rank, "key", strconv.Itoa(rank)+" true")
	check(c.Share("by all", []byte("same")))
	check(c.Fence())
	expect(modex.AnyRank, "key", " false")

	check(c.Put("empty", nil))
	if rank == last {
		check(c.Share("key", []byte("shared")))
	}
	check(c.Fence())
	next := (rank + 1) % c.Size()
	expect(next, "key", strconv.Itoa(next)+" true")
	expect(next, "empty", " true")
	expect(next, "by all", " false")
	expect(modex.AnyRank, "key", "shared true")
	expect(modex.AnyRank, "by all", "same true")
}

func TestGetsThatFail(t *testing.T) {
	key := bundleKey(1, 1)
	bundle := func(content encoder) encoder {
		return encoder(nil).pair(pair{key, value{kind: typeBytes, data: content}})
	}
	unknown := encoder(nil).raw("new", number(499, 0))
	c := joined(t, func(s server) {
		if commit := s.answer(cmdCommit, reply(statusOK)); bytes.Count(commit, bundle(nil)) != 2 {
			t.Errorf("the commit is %q, want the bundle in both scopes", commit)
		}
		s.answer(cmdFence, reply(statusOK))
		s.answer(cmdFence, reply(statusOK))

		s.answer(cmdGet, values(0, append(unknown, bundle(nil)...)))
		s.answer(cmdGet, reply(-25))
		s.answer(cmdGet, reply(statusOK))
		s.answer(cmdGet, reply(statusNotFound))
		s.answer(cmdGet, values(2, bundle(nil)))
		s.expect(cmdGet)
		s.write(eventTag, event(statusSignaled, proc{"job", 0}))

		s.answer(cmdGet, values(2, nil))
		s.answer(cmdGet, values(2, bundle(unknown)))
		s.answer(cmdFinalize, nil)
		s.expect(cmdUnknown)
	})
	wantError(t, c.Fence())
	get := func(rank int) error {
		_, _, err := c.Get(c.Self().Peer(rank), "key")
		return err
	}
	wantError(t, get(0), `in "new", a value is of type 499`)
	wantError(t, get(0), "out of reach")
	wantError(t, get(0), "values of rank 0: not found")
	wantError(t, get(0), "rank 0 is gone")
	wantError(t, get(2), "cannot read")
	wantError(t, get(3), "tells nothing of rank 3")
	wantError(t, c.Finalize())
	wantError(t, c.Fence(), "already finalized")
}
