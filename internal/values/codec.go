// Package values turns any Go value into bytes and back, exactly or not at all.
//
// A message starts with the fingerprint and the name of its type. Then comes the
// value, and after it the body of each pointer, slice and map, in the order in
// which they were first met. One that is met again is sent as its number, which
// keeps sharing and cycles; and since bodies wait in a queue, a long list needs
// no deep stack. Numbers travel as their bytes in memory.
package values

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"sync"
	"time"
	"unsafe"
)

// MaxNesting bounds how deep interfaces may hold each other with no pointer,
// slice or map between them.
const MaxNesting = 1000

// A pointer, slice or map starts with one of these.
const (
	nilRef   = iota
	newRef   // its body is queued; for a slice or a map, its length follows
	firstRef // plus the number of one that was met before
)

// Codec knows the types that interfaces may hold. The zero Codec is ready, and
// knows the predeclared types, time.Time and time.Duration, and slices and
// string-keyed maps of those. It is safe for concurrent use.
type Codec struct {
	plans    sync.Map // reflect.Type to *plan
	dynamic  sync.Map // fingerprint to reflect.Type
	builtins sync.Once
}

// Register lets interfaces hold values of type t.
func (c *Codec) Register(t reflect.Type) error {
	if t.Kind() == reflect.Interface {
		return fmt.Errorf("%v is an interface type; register the types that it holds", t)
	}
	if other, _ := c.dynamic.LoadOrStore(c.plan(t).fingerprint, t); other != t {
		return fmt.Errorf("another type named %v is registered, and the two cannot be told apart", t)
	}
	return nil
}

// registered returns nil for a fingerprint that it does not know.
func (c *Codec) registered(fingerprint uint64) reflect.Type {
	c.builtins.Do(func() {
		elems := []reflect.Type{reflect.TypeFor[any]()}
		for _, sample := range []any{
			false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
			uintptr(0), float32(0), 0.0, complex64(0), 0i, time.Time{}, time.Duration(0),
		} {
			elems = append(elems, reflect.TypeOf(sample))
		}
		for _, t := range elems {
			_ = c.Register(t) // it refuses only any
			_ = c.Register(reflect.SliceOf(t))
			_ = c.Register(reflect.MapOf(reflect.TypeFor[string](), t))
		}
	})
	found, _ := c.dynamic.Load(fingerprint)
	t, _ := found.(reflect.Type)
	return t
}

// form is how a type travels.
type form uint8

const (
	rawForm form = iota // any bytes are a value of it
	boolForm
	stringForm
	arrayForm
	structForm
	refForm
	interfaceForm
	timeForm
	addrForm
	localForm // it means something only in its own process, so only its zero travels
)

// plan is what a Codec has worked out about a type.
type plan struct {
	form        form
	minBytes    int // of a value's encoding, without bodies; 0 only if the type takes no memory
	fingerprint uint64
}

func (c *Codec) plan(t reflect.Type) *plan {
	if p, found := c.plans.Load(t); found {
		return p.(*plan) //nolint:forcetypeassert // nothing else is stored
	}
	p := &plan{form: formOf(t), minBytes: 1}
	switch p.form {
	case rawForm:
		p.minBytes = int(t.Size())
	case arrayForm:
		p.minBytes = t.Len() * c.plan(t.Elem()).minBytes
	case structForm:
		p.minBytes = 0
		for field := range t.Fields() {
			p.minBytes += c.plan(field.Type).minBytes
		}
	default:
	}
	h := sha256.New()
	describe(h, t, map[reflect.Type]int{})
	p.fingerprint = binary.LittleEndian.Uint64(h.Sum(nil))
	c.plans.Store(t, p)
	return p
}

func formOf(t reflect.Type) form {
	switch kind := t.Kind(); {
	case t.Size() == 0, kind >= reflect.Int && kind <= reflect.Complex128:
		return rawForm
	case kind == reflect.Bool:
		return boolForm
	case kind == reflect.String:
		return stringForm
	case kind == reflect.Array && formOf(t.Elem()) == rawForm:
		return rawForm
	case kind == reflect.Array:
		return arrayForm
	case kind == reflect.Struct:
		return structFormOf(t)
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		return refForm
	case kind == reflect.Interface:
		return interfaceForm
	}
	return localForm
}

// structFormOf goes by the fields, so that it also knows a type that is defined
// as one of the special ones.
func structFormOf(t reflect.Type) form {
	switch {
	case t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		return timeForm
	case t.ConvertibleTo(reflect.TypeFor[netip.Addr]()):
		return addrForm
	}
	for field := range t.Fields() {
		switch field.PkgPath { // empty for an exported field
		case "os", "internal/poll", "reflect", "runtime", "sync", "time", "unique":
			return localForm
		}
	}
	return structForm
}

// describe writes all that two programs must agree on about a type.
func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]int) {
	if number, found := seen[t]; found {
		_, _ = fmt.Fprintf(w, "#%d;", number)
		return
	}
	seen[t] = len(seen)
	_, _ = fmt.Fprintf(w, "%s %s %s %d;", t.PkgPath(), t, t.Kind(), t.Size())
	switch kind := t.Kind(); {
	case kind == reflect.Map:
		describe(w, t.Key(), seen)
		describe(w, t.Elem(), seen)
	case kind == reflect.Array, kind == reflect.Pointer, kind == reflect.Slice:
		describe(w, t.Elem(), seen)
	case formOf(t) == structForm:
		_, _ = fmt.Fprintf(w, "%d fields;", t.NumField())
		for field := range t.Fields() {
			_, _ = fmt.Fprintf(w, "%s ", field.Name)
			describe(w, field.Type, seen)
		}
	}
}

// Both directions work on addressable values only, which is what lets them reach
// unexported fields and the bytes of numbers.

// field returns a field of v that can be read and set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// as returns the address of v, whose underlying type is that of T.
func as[T any](v reflect.Value) *T { return (*T)(v.Addr().UnsafePointer()) }

// memory returns the bytes of n values from where the pointer or slice ref points.
func memory(ref reflect.Value, n int) []byte {
	return unsafe.Slice((*byte)(ref.UnsafePointer()), n*int(ref.Type().Elem().Size()))
}

// addressable returns a copy of v.
func addressable(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}
