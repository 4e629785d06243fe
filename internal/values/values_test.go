package values

import (
	"container/list"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/big"
	"net/netip"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"
	"unique"

	"pgregory.net/rapid"
)

func roundTrip[T any](t interface{ Fatalf(string, ...any) }, c *Codec, v T) T {
	message, err := Encode(c, nil, &v)
	if err != nil {
		t.Fatalf("encoding a %T: %v", v, err)
	}
	got, err := Decode[T](c, message)
	if err != nil {
		t.Fatalf("decoding a %T: %v", v, err)
	}
	return got
}

func arrivesEqual[T any](t *testing.T, c *Codec, v T) T {
	t.Helper()
	got := roundTrip(t, c, v)
	if !reflect.DeepEqual(got, v) {
		t.Errorf("a %T arrived changed", v)
	}
	return got
}

type node struct {
	value      int
	next, prev *node
}

type shape interface{ area() float64 }

type square struct{ side float64 }

func (s square) area() float64 { return s.side * s.side }

type box struct{ held any }

// everything has a field of each form.
type everything struct {
	Number  int16
	hidden  string
	flags   [2]bool
	zero    *int
	grid    [][2]float32
	names   map[any][]string
	nothing []struct{}
	set     map[struct{}]struct{}
	shape   shape
	any     any
	when    time.Time
	where   netip.Prefix
	self    *everything
	mu      sync.Mutex
	f       func()
}

func sample() *everything {
	e := &everything{
		Number: -3, hidden: "\xff\x00é", flags: [2]bool{false, true}, zero: new(int), grid: [][2]float32{{1, 2}},
		names:   map[any][]string{1: nil, "a": {}, nil: {"", "x"}, square{1}: {"y"}},
		nothing: make([]struct{}, 1<<40), set: map[struct{}]struct{}{{}: {}}, shape: square{2},
		any:  map[string]any{"list": []any{int8(1), 2i, []byte{3}, box{box{}}}},
		when: time.Unix(1e9, 5).UTC(), where: netip.MustParsePrefix("127.0.0.0/8"),
	}
	e.self = e
	return e
}

func newCodec(t testing.TB) *Codec {
	c := new(Codec)
	if err := errors.Join(c.Register(reflect.TypeFor[square]()), c.Register(reflect.TypeFor[box]())); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestValuesArriveEqual(t *testing.T) {
	c := newCodec(t)
	e := sample()
	if got := roundTrip(t, c, e); len(got.nothing) != 1<<40 || got.self != got || got.where != e.where {
		t.Errorf("got %d empty structs, %v, and the cycle %p to %p", len(got.nothing), got.where, got, got.self)
	}
	e.nothing = e.nothing[:2]
	arrivesEqual(t, c, e)
	arrivesEqual(t, c, &everything{})
	arrivesEqual(t, c, (*int)(nil))
	arrivesEqual(t, c, new(*int))
	arrivesEqual(t, c, any(nil))
	arrivesEqual(t, c, any([]int(nil)))
	arrivesEqual(t, c, struct{}{})
	arrivesEqual(t, c, [][]int{nil, {}, {0}})
	arrivesEqual(t, c, []map[int]bool{nil, {}, {0: false}})
	arrivesEqual(t, c, new(big.Int).Lsh(big.NewInt(-7), 300))
	arrivesEqual(t, c, big.NewRat(1, 3))
	arrivesEqual(t, c, new(big.Float).SetPrec(200).SetMode(big.ToZero).SetFloat64(0.1))
	type pointer *int
	arrivesEqual(t, c, []pointer{e.zero, e.zero})
	whole := []int{1, 2, 3}
	arrivesEqual(t, c, [][]int{whole, whole[1:], whole[:1]})
}

func TestRandomValuesArriveEqual(t *testing.T) {
	type record struct {
		A map[string][]*int32
		B [3]struct {
			C bool
			D *[]string
		}
		E map[[2]uint8]map[int]float64
	}
	c := new(Codec)
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Make[record]().Draw(t, "value")
		if got := roundTrip(t, c, v); !reflect.DeepEqual(got, v) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestFloatsKeepTheirBits(t *testing.T) {
	for _, bits := range []uint32{0x7fa00001, 0xffc00002, 0x80000000} {
		if got := roundTrip(t, new(Codec), math.Float32frombits(bits)); math.Float32bits(got) != bits {
			t.Errorf("%x arrived as %x", bits, math.Float32bits(got))
		}
	}
	if got := roundTrip(t, new(Codec), map[float64]int{math.NaN(): 1, -math.NaN(): 2}); len(got) != 2 {
		t.Errorf("two NaN keys arrived as %v", got)
	}
}

func TestSharingAndLongLists(t *testing.T) {
	head := new(node)
	tail := head
	for i := range 50_000 {
		tail.next = &node{value: i + 1, prev: tail}
		tail = tail.next
	}
	ends := roundTrip(t, new(Codec), [2]*node{head, tail})
	at := ends[0]
	for ; at.next != nil; at = at.next {
		if at.next.prev != at || at.next.value != at.value+1 {
			t.Fatalf("the list is broken after %d", at.value)
		}
	}
	if at != ends[1] || at.value != tail.value {
		t.Errorf("the list ends at %d, not at its tail", at.value)
	}

	loop := []any{nil}
	loop[0] = loop
	if got := roundTrip(t, new(Codec), loop); &got[0].([]any)[0] != &got[0] {
		t.Error("a slice no longer holds itself")
	}
}

func TestTimes(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	cet, err := time.LoadLocation("CET")
	if err != nil {
		t.Fatal(err)
	}
	winter := time.Date(2020, 1, 1, 0, 0, 0, 0, cet)
	type stamped struct { // it inherits marshalling methods that would drop n
		time.Time
		n int
	}
	type instant time.Time
	now := time.Now()
	for _, when := range []time.Time{
		winter, winter.In(time.FixedZone("CET", 3600)),
		{}, now, now.UTC(), now.In(berlin), time.Date(-5000, 1, 1, 0, 0, 0, 1, berlin),
		now.In(time.FixedZone("", -3601)), now.In(time.FixedZone("Europe/Berlin", 17)), now.In(time.FixedZone("UTC", 60)),
	} {
		got := roundTrip(t, new(Codec), stamped{when, 7})
		later := func(t time.Time) string { return t.AddDate(0, 6, 0).String() }
		if !got.Equal(when) || got.n != 7 || got.Location().String() != when.Location().String() || later(got.Time) != later(when) {
			t.Errorf("%v arrived as %v, %d", when, got.Time, got.n)
		}
	}
	for _, when := range []time.Time{{}, now.Round(0), now.UTC()} {
		if got := roundTrip(t, new(Codec), instant(when)); got != instant(when) {
			t.Errorf("%v is not == what arrived", when)
		}
	}
}

func refusal[T any](c *Codec, v T) error {
	_, err := Encode(c, nil, &v)
	return err
}

func TestWhatCannotArriveEqualIsRefused(t *testing.T) {
	c := newCodec(t)
	locked := new(everything)
	locked.mu.Lock()
	queue := list.New()
	queue.PushBack(1)
	items := []int{1, 2}
	var deep any
	for range MaxNesting + 1 {
		deep = box{deep}
	}
	for _, bad := range []struct {
		err   error
		words string
	}{
		{refusal(c, &everything{f: func() {}}), "func()"},
		{refusal(c, make(chan int)), "chan int"},
		{refusal(c, locked), "sync.Mutex"},
		{refusal(c, os.Stdin), "os.File"},
		{refusal(c, unique.Make(1)), "unique.Handle"},
		{refusal(c, io.EOF), "RegisterValueType"},
		{refusal(c, queue), "same memory"},
		{refusal(c, struct {
			all  []int
			best *int
		}{items, &items[1]}), "same memory"},
		{refusal(c, deep), "nest deeper"},
		{c.Register(reflect.TypeFor[shape]()), "interface type"},
	} {
		if bad.err == nil || !strings.Contains(bad.err.Error(), bad.words) {
			t.Errorf("got %v, want an error about %q", bad.err, bad.words)
		}
	}
}

func misread[Asked, Sent any](sender, receiver *Codec, v Sent) error {
	message, _ := Encode(sender, nil, &v)
	_, err := Decode[Asked](receiver, message)
	return err
}

func TestAnotherTypeIsRefused(t *testing.T) {
	c := newCodec(t)
	sent := node{}
	type node struct{ Value, Next, Prev int }
	for words, err := range map[string]error{
		`"int64", but a "float64"`:   misread[float64](c, c, int64(1)),
		`"time.Duration", but a "in`: misread[int64](c, c, time.Second),
		"has the same name":          misread[node](c, c, sent),
		"on this rank too":           misread[shape](c, new(Codec), shape(square{})),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error about %q", err, words)
		}
	}
}

// forged decodes a T whose header is right, and whose rest is the given numbers and then some zeros.
func forged[T any](zeros int, numbers ...uint64) error {
	e := encoder{codec: new(Codec)}
	e.typeOf(reflect.TypeFor[T]())
	for _, n := range numbers {
		e.out = binary.AppendUvarint(e.out, n)
	}
	_, err := Decode[T](e.codec, append(e.out, make([]byte, zeros)...))
	return err
}

func TestFalseLengthsAllocateNothing(t *testing.T) {
	// Each inner slice could be filled from the message, but not all of them.
	inner := []uint64{newRef, 1000}
	for range 1000 {
		inner = append(inner, newRef, 100_000)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i, err := range []error{
		forged[[]int](8, newRef, 1<<40),
		forged[[]int](8, newRef, 1<<61),
		forged[[]struct{}](0, newRef, 1<<63),
		forged[string](8, 1<<40),
		forged[*[1 << 30]byte](8, newRef),
		forged[map[int]int](8, newRef, 1<<40),
		forged[map[struct{}]struct{}](0, newRef, 1<<62),
		forged[map[int8]int8](4, newRef, 2),
		forged[[][]byte](100_000, inner...),
		forged[**int](0, newRef, firstRef),
		forged[*int](0, firstRef),
		forged[bool](0, 2),
		forged[bool](2),
	} {
		if !errors.Is(err, ErrMalformed) {
			t.Errorf("case %d gave %v", i, err)
		}
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 4<<20 {
		t.Errorf("%d bytes were allocated", allocated)
	}
}

func TestAKeyThatCannotBeHashedIsRefused(t *testing.T) {
	e := encoder{codec: new(Codec)}
	e.typeOf(reflect.TypeFor[map[any]bool]())
	e.out = append(e.out, newRef, 1, 1)
	e.typeOf(reflect.TypeFor[[]int]())
	if _, err := Decode[map[any]bool](e.codec, append(e.out, nilRef, 0)); !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	c := newCodec(t)
	message, _ := Encode(c, nil, new(sample()))
	for n := range message {
		if _, err := Decode[*everything](c, message[:n]); !errors.Is(err, ErrMalformed) {
			t.Errorf("%d of %d bytes gave %v", n, len(message), err)
		}
	}
}

// FuzzDecode checks that whatever decodes is a value that can travel again.
func FuzzDecode(f *testing.F) {
	c := newCodec(f)
	for _, e := range []*everything{nil, {}, sample()} {
		message, _ := Encode(c, nil, &e)
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		if e, err := Decode[*everything](c, message); err == nil {
			roundTrip(t, c, e)
		}
	})
}
