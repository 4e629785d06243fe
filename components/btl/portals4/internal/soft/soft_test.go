package soft

import (
	"bytes"
	"errors"
	"io"
	"net"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

func TestOnlyFewCallsMayPrecedeSetMap(t *testing.T) {
	id := ptl.Process{NID: 3, PID: 4}
	config := Config{ID: id, Logical: true, Limits: DefaultLimits(), Network: new(pipes)}
	ni := NIInit(config)
	for _, err := range []error{
		errorOf(ni.EQAlloc(8)), ni.EQGet(1, new(ptl.Event)), ni.PTAlloc(pt, 0, false), ni.PTEnable(pt),
		errorOf(ni.MDBind(nil, 0)), ni.MDRelease(1), errorOf(ni.MEAppend(pt, ptl.Entry{})), ni.MEUnlink(1), ni.MEForget(1),
		ni.Put(ptl.Operation{}), ni.Get(ptl.Operation{}),
	} {
		wantError(t, err, ErrNoMap)
	}
	if got := must(ni.GetPhysID()); got != id {
		t.Errorf("the physical id is %v", got)
	}
	wantError(t, errorOf(ni.GetMap()), ptl.ErrNoSpace)
	wantError(t, ni.SetMap([]ptl.Process{{}}), ptl.ErrArgInvalid)

	ids := []ptl.Process{{}, id}
	wantError(t, ni.SetMap(ids), nil)
	wantError(t, ni.SetMap(ids[1:]), ptl.ErrIgnored)
	if got := must(ni.GetMap()); !slices.Equal(got, ids) {
		t.Errorf("the map is %v", got)
	}
	wantError(t, ni.Put(ptl.Operation{MD: must(ni.MDBind(nil, 0)), Target: ptl.Rank(2)}), ptl.ErrArgInvalid)
	wantError(t, ni.Fini(), nil)
	wantError(t, errorOf(ni.EQAlloc(8)), ptl.ErrNoInit)
	wantError(t, NIInit(config).Fini(), nil)
}

func TestLimits(t *testing.T) {
	limits := ptl.Limits{Entries: 3, ListLength: 2, MDs: 1, EQs: 1, HighestPT: 2, MessageSize: 8}
	ni := NIInit(Config{Limits: limits, Network: new(pipes)})
	defer func() { wantError(t, ni.Fini(), nil) }()
	appendTo := func(pt ptl.PT) error { return errorOf(ni.MEAppend(pt, ptl.Entry{})) }
	eq, md := must(ni.EQAlloc(8)), must(ni.MDBind(make([]byte, 16), 0))
	for i, c := range []struct{ got, want error }{
		{ni.SetMap([]ptl.Process{{}}), ptl.ErrArgInvalid},
		{errorOf(ni.EQAlloc(8)), ptl.ErrNoSpace},
		{errorOf(ni.MDBind(nil, eq)), ptl.ErrNoSpace},
		{ni.PTAlloc(3, eq, false), ptl.ErrArgInvalid},
		{ni.PTAlloc(1, 0, true), ptl.ErrPTEQNeeded},
		{appendTo(1), ptl.ErrArgInvalid},
		{ni.PTAlloc(1, eq, true), nil},
		{ni.PTAlloc(1, eq, true), ptl.ErrPTInUse},
		{ni.PTAlloc(2, eq, true), nil},
		{appendTo(1), nil},
		{appendTo(1), nil},
		{appendTo(1), ptl.ErrListLong},
		{appendTo(2), nil},
		{appendTo(2), ptl.ErrNoSpace},
		{ni.Put(ptl.Operation{MD: md, Length: 9}), ptl.ErrArgInvalid},
		{ni.Get(ptl.Operation{MD: md, Offset: 9, Length: 8}), ptl.ErrArgInvalid},
		{ni.Put(ptl.Operation{MD: md, Length: 8}), nil},
		{ni.MDRelease(md), ptl.ErrArgInvalid},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("call %d: got the error %v, want %v", i, c.got, c.want)
		}
	}
}

func TestMatching(t *testing.T) {
	a, b := newPair(t, 64, false)
	for i, e := range []ptl.Entry{
		{Options: ptl.AllowPut, Source: ptl.Process{NID: 7, PID: 9}, MatchBits: 1},
		{Options: ptl.AllowPut | ptl.UseOnce | ptl.SilentUnlink, Source: b.peer, MatchBits: 1},
		{Options: ptl.AllowGet | ptl.AnySource, MatchBits: 2},
		{Options: ptl.AllowPut | ptl.AnySource, IgnoreBits: 3},
	} {
		e.Memory, e.Token = make([]byte, 8), uint64(i)
		must(b.MEAppend(pt, e))
	}
	for _, entry := range []uint64{1, 3} {
		op := a.operation([]byte("abc"), 1)
		op.HeaderData, op.Token, op.RemoteOffset = 99, 5, 2
		wantError(t, a.Put(op), nil)
		want := ptl.Event{Kind: ptl.EventPut, Token: entry, Moved: 3, Requested: 3, Offset: 2, Initiator: b.peer, MatchBits: 1, HeaderData: 99}
		if got := b.want(ptl.EventPut, ptl.OK, 3); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if got := a.want(ptl.EventAck, ptl.OK, 3); got.Token != 5 {
			t.Errorf("the Ack has the token %d", got.Token)
		}
	}
	a.put([]byte("abc"), 2) // the search does not go on to the last entry
	a.want(ptl.EventAck, ptl.OpViolation, 0)
	a.put([]byte("abc"), 4)
	a.want(ptl.EventAck, ptl.Dropped, 0)
	op := a.operation([]byte("abc"), 1)
	op.PT++
	wantError(t, a.Put(op), nil)
	a.want(ptl.EventAck, ptl.Dropped, 0)
	b.wantNothing()
}

func TestTruncation(t *testing.T) {
	a, b := newPair(t, 64, false)
	b.expose(16, ptl.AllowPut|ptl.AllowGet|ptl.NoTruncate, 0)
	memory, _ := b.expose(20, ptl.AllowPut|ptl.AllowGet, 0)
	data := bytes.Repeat([]byte("0123456789"), chunkSize)
	a.put(data, 0)
	a.want(ptl.EventAck, ptl.OK, 20)
	if e := b.want(ptl.EventPut, ptl.OK, 20); e.Requested != len(data) || !bytes.Equal(memory, data[:20]) {
		t.Errorf("got %q and %+v", memory, e)
	}
	for offset, want := range map[int]string{17: "789", 21: ""} {
		got := make([]byte, 40)
		op := a.operation(got, 0)
		op.RemoteOffset = offset
		wantError(t, a.Get(op), nil)
		b.want(ptl.EventGet, ptl.OK, len(want))
		if a.want(ptl.EventReply, ptl.OK, len(want)); string(bytes.TrimRight(got, "\x00")) != want {
			t.Errorf("from offset %d, got %q", offset, got)
		}
	}
}

func TestUnlinkCanPrecedeAnEarlierPut(t *testing.T) {
	a, b := newPair(t, 64, false)
	large, small := bytes.Repeat([]byte("L"), 2*chunkSize), []byte("small")
	memory, me := b.expose(len(large)+100, ptl.AllowPut|ptl.ManageLocal, 100)
	a.put(large, 0) // it leaves exactly MinFree, which is enough
	a.put(small, 0)
	if e := b.want(ptl.EventPut, ptl.OK, len(small)); e.Offset != len(large) {
		t.Errorf("the second put is at offset %d", e.Offset)
	}
	b.want(ptl.EventAutoUnlink, ptl.OK, 0)
	b.want(ptl.EventPut, ptl.OK, len(large))
	a.want(ptl.EventAck, ptl.OK, len(small))
	a.want(ptl.EventAck, ptl.OK, len(large))
	if !bytes.HasPrefix(memory, slices.Concat(large, small)) {
		t.Error("the data is not packed in the order of issue")
	}
	wantError(t, b.MEUnlink(me), ptl.ErrArgInvalid)
	wantError(t, b.MEForget(me), nil)
}

func TestPortalStaysDisabledUntilEnabled(t *testing.T) {
	a, b := newPair(t, 64, true)
	a.put([]byte("x"), 0)
	a.want(ptl.EventAck, ptl.PTDisabled, 0)
	b.expose(8, ptl.AllowPut, 0)
	a.put([]byte("x"), 0)
	a.want(ptl.EventAck, ptl.PTDisabled, 0)
	b.want(ptl.EventPTDisabled, ptl.OK, 0)
	b.wantNothing()
	wantError(t, b.PTEnable(pt), nil)
	a.put([]byte("x"), 0)
	b.want(ptl.EventPut, ptl.OK, 1)
}

func TestFullQueue(t *testing.T) {
	const events = 8
	fill := func(flowControl bool, statuses ...ptl.Status) *side {
		a, b := newPair(t, events, flowControl)
		b.expose(0, ptl.AllowPut, 0)
		for i, status := range statuses {
			a.put(nil, uint64(i))
			a.want(ptl.EventAck, status, 0)
		}
		return b
	}
	var e ptl.Event
	wantError(t, fill(false, make([]ptl.Status, events+2)...).EQGet(1, &e), ptl.ErrEQDropped)
	if e.MatchBits != 2 {
		t.Errorf("the oldest event left is %+v", e)
	}

	b := fill(true, append(make([]ptl.Status, events-eventsPerMessage), ptl.PTDisabled)...)
	for range events - eventsPerMessage {
		b.want(ptl.EventPut, ptl.OK, 0)
	}
	b.want(ptl.EventPTDisabled, ptl.OK, 0)
}

func TestUnreachablePeer(t *testing.T) {
	a, _ := newPair(t, 64, false)
	a.peer.PID = 99
	a.put(nil, 0)
	e := a.want(ptl.EventSend, ptl.Undeliverable, 0)
	wantError(t, e.Err(), errNoRoute)
	wantError(t, a.Get(a.operation(nil, 0)), nil)
	a.want(ptl.EventReply, ptl.Undeliverable, 0)
}

func TestDepartures(t *testing.T) {
	for _, orderly := range []bool{true, false} {
		a, b := newPair(t, 64, false)
		a.put(nil, 0) // both dial
		b.put(nil, 0)
		a.want(ptl.EventAck, ptl.Dropped, 0)
		if !orderly {
			b.Abandon()
		}
		wantError(t, b.Fini(), nil)
		if d := a.departure(); d.Orderly != orderly || d.Physical != a.peer {
			t.Errorf("got %+v, want Orderly %t", d, orderly)
		}
	}
}

func TestPeerDiesInMidPut(t *testing.T) {
	_, b := newPair(t, 64, false)
	_, me := b.expose(100, ptl.AllowPut, 0)
	near, far := net.Pipe()
	b.accept(b.peer, far)
	must(near.Write(append((&record{kind: putRecord, pt: pt, length: 50, chunk: 2}).append(nil), "ab"...)))
	must(near.Write([]byte{0})) // returns once the record has been handled
	wantError(t, b.MEUnlink(me), ptl.ErrInUse)
	wantError(t, near.Close(), nil)
	b.want(ptl.EventPut, ptl.Undeliverable, 50)
	wantError(t, b.departure().Cause, errHungUp)
	wantError(t, b.MEUnlink(me), nil)
}

// FuzzRecords feeds a peer's bytes to an NI with an entry exposed and a get under way.
func FuzzRecords(f *testing.F) {
	const theGet = 3 // the handle after those of the entry and the MD
	for _, records := range [][]record{
		{{kind: putRecord, pt: pt, length: 4, chunk: 2, offset: 7}, {kind: putMoreRecord, chunk: 2}},
		{{kind: putRecord, pt: pt, length: 1, chunk: 2}},
		{{kind: putRecord, pt: pt, length: 1 << 62}, {kind: putRecord, pt: pt}},
		{{kind: getRecord, pt: pt, length: 1 << 62, offset: 1 << 62}, {kind: getRecord, pt: pt, length: -1}},
		{{kind: replyRecord, id: theGet, length: 8, chunk: 4}, {kind: replyMoreRecord, id: theGet, chunk: 5}},
		{{kind: replyRecord, id: theGet, length: 9, chunk: 9}},
		{{kind: ackRecord, id: theGet}},
		{{kind: putMoreRecord, chunk: chunkSize + 1}},
		{{kind: goodbyeRecord}},
		{{kind: atomicRecord, pt: pt, length: 8, chunk: 8, offset: 4}, {kind: atomicRecord, pt: pt, length: 4, chunk: 4, atomic: ptl.Swap}},
		{{kind: atomicRecord, pt: pt, length: 3, chunk: 3}},
	} {
		var seed []byte
		for _, r := range records {
			seed = append(r.append(seed), bytes.Repeat([]byte{1}, r.chunk)...)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		_, b := newPair(t, 1024, false)
		memory := make([]byte, 32)
		me := must(b.MEAppend(pt, ptl.Entry{Memory: memory[:8], Options: ptl.AllowPut | ptl.AllowGet | ptl.AnySource}))
		near, far := net.Pipe()
		b.accept(b.peer, far)
		get := b.operation(memory[16:24], 0)
		wantError(t, b.Get(get), nil)
		must(io.ReadFull(near, make([]byte, recordSize)))
		_, _ = near.Write(input)
		_ = near.Close()
		b.departure()
		if !bytes.Equal(memory[8:16], make([]byte, 8)) || !bytes.Equal(memory[24:], make([]byte, 8)) {
			t.Errorf("memory that was not exposed has changed: %v", memory)
		}
		wantError(t, b.MEUnlink(me), nil)
		wantError(t, b.MDRelease(get.MD), nil)
	})
}
