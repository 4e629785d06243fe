package values

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"time"
)

// Encode appends the message of *v to dst.
func Encode[T any](c *Codec, dst []byte, v *T) ([]byte, error) {
	root := reflect.ValueOf(v).Elem()
	e := encoder{codec: c, out: dst}
	e.typeOf(root.Type())
	e.value(root)
	for i := 0; i < len(e.refs) && e.err == nil; i++ {
		e.body(e.refs[i])
	}
	if e.err == nil {
		e.checkOverlaps()
	}
	if e.err != nil {
		return dst, fmt.Errorf("this %v cannot be sent: %w", root.Type(), e.err)
	}
	return e.out, nil
}

type encoder struct {
	codec   *Codec
	out     []byte
	refs    []reflect.Value // the pointers, slices and maps met so far
	numbers map[refKey]int
	nesting int
	err     error
}

type refKey struct {
	typ     reflect.Type
	address uintptr // refs keeps it from being reused
	length  int
}

func (e *encoder) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

func (e *encoder) number(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) text(s string) {
	e.number(len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) typeOf(t reflect.Type) {
	e.out = binary.LittleEndian.AppendUint64(e.out, e.codec.plan(t).fingerprint)
	e.text(t.String())
}

func (e *encoder) value(v reflect.Value) {
	switch e.codec.plan(v.Type()).form {
	case rawForm, boolForm:
		e.out = append(e.out, memory(v.Addr(), 1)...)
	case stringForm:
		e.text(v.String())
	case arrayForm:
		e.elements(v)
	case structForm:
		for i := range v.NumField() {
			e.value(field(v, i))
		}
	case refForm:
		e.ref(v)
	case interfaceForm:
		e.dynamic(v)
	case timeForm:
		e.time(*as[time.Time](v))
	case addrForm:
		packed, _ := as[netip.Addr](v).MarshalBinary() // it cannot fail
		e.text(string(packed))
	case localForm:
		if !v.IsZero() {
			e.fail("it holds a %v, which means nothing in another process", v.Type())
		}
		e.number(0)
	}
}

func (e *encoder) elements(v reflect.Value) {
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

func (e *encoder) ref(v reflect.Value) {
	if v.IsNil() {
		e.number(nilRef)
		return
	}
	key := refKey{typ: v.Type(), address: v.Pointer()}
	if v.Kind() != reflect.Pointer {
		key.length = v.Len()
	}
	if number, met := e.numbers[key]; met {
		e.number(firstRef + number)
		return
	}
	if e.numbers == nil {
		e.numbers = map[refKey]int{}
	}
	e.numbers[key] = len(e.refs)
	e.refs = append(e.refs, v)
	e.number(newRef)
	if v.Kind() != reflect.Pointer {
		e.number(key.length)
	}
}

func (e *encoder) body(ref reflect.Value) {
	switch {
	case ref.Kind() == reflect.Pointer:
		e.value(ref.Elem())
	case ref.Kind() == reflect.Map:
		for key, elem := range ref.Seq2() {
			e.value(addressable(key))
			e.value(addressable(elem))
		}
	case e.codec.plan(ref.Type().Elem()).form == rawForm:
		e.out = append(e.out, memory(ref, ref.Len())...)
	default:
		e.elements(ref)
	}
}

func (e *encoder) dynamic(v reflect.Value) {
	if v.IsNil() {
		e.number(0)
		return
	}
	t := v.Elem().Type()
	switch {
	case e.codec.registered(e.codec.plan(t).fingerprint) != t:
		e.fail("an interface in it holds a %v; name that type to RegisterValueType on every rank, or send something else, such as a string", t)
	case e.nesting == MaxNesting:
		e.fail("its interfaces nest deeper than %d", MaxNesting)
	default:
		e.number(1)
		e.typeOf(t)
		e.nesting++
		e.value(addressable(v.Elem()))
		e.nesting--
	}
}

// fixedZone is the place of a time whose zone never changes.
const fixedZone = ""

// time leaves out the monotonic reading, which counts from the start of this process.
func (e *encoder) time(t time.Time) {
	zone, offset := t.Zone()
	place := t.Location().String()
	switch start, end := t.ZoneBounds(); {
	case t.Location() == time.Local:
		place = "Local"
	case t.Location() != time.UTC && place == zone && start.IsZero() && end.IsZero():
		place = fixedZone
	}
	e.number(int(t.Unix()))
	e.number(t.Nanosecond())
	e.text(place)
	e.text(zone)
	e.number(offset)
}

// checkOverlaps refuses a pointer into memory that is also sent as part of
// something else. It would arrive pointing at a copy, which breaks a structure
// such as container/list, though it would compare equal.
func (e *encoder) checkOverlaps() {
	type span struct {
		from, to uintptr
		typ      reflect.Type
	}
	spans := make([]span, 0, len(e.refs))
	for key := range e.numbers {
		size := key.typ.Elem().Size()
		if key.typ.Kind() == reflect.Slice {
			size *= uintptr(key.length)
		}
		if size > 0 && key.typ.Kind() != reflect.Map {
			spans = append(spans, span{key.address, key.address + size, key.typ})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var furthest, furthestPointer span
	for _, s := range spans {
		other := furthestPointer
		if s.typ.Kind() == reflect.Pointer {
			other, furthestPointer = furthest, s
		}
		if s.from < other.to {
			e.fail("a %v and a %v in it point into the same memory; use an index in place of the pointer", other.typ, s.typ)
			return
		}
		if s.to > furthest.to {
			furthest = s
		}
	}
}
