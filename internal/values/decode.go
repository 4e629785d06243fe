package values

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"time"
)

// ErrMalformed is the error of bytes that Encode did not make.
var ErrMalformed = errors.New("the message is not an encoded value; only the Value calls send those")

// Decode returns the value of a message. It trusts nothing in it: memory is
// allocated only for what the bytes that are left can fill.
func Decode[T any](c *Codec, message []byte) (T, error) {
	var v, zero T
	root := reflect.ValueOf(&v).Elem()
	d := decoder{codec: c, in: message}
	if fingerprint, name := d.typeOf(); d.err == nil && fingerprint != c.plan(root.Type()).fingerprint {
		if name == root.Type().String() {
			return zero, fmt.Errorf("the sender's type %s is not the receiver's, though it has the same name", name)
		}
		return zero, fmt.Errorf("the message holds a %.200q, but a %q was asked for", name, root.Type())
	}
	d.value(root)
	for i := 0; i < len(d.refs) && d.err == nil; i++ {
		d.body(d.refs[i])
	}
	if d.expect(len(d.in) == 0); d.err != nil {
		return zero, d.err
	}
	return v, nil
}

// decoder reads zeros and allocates nothing once it has failed.
type decoder struct {
	codec   *Codec
	in      []byte
	refs    []ref
	owed    int // the bytes that the queued bodies need at least
	nesting int
	inKey   bool
	places  map[string]*time.Location
	err     error
}

// ref is a pointer, slice or map that has been made, and is filled in its turn.
type ref struct {
	value        reflect.Value
	length, owed int
}

// expect reports whether all is still well.
func (d *decoder) expect(condition bool) bool {
	if !condition && d.err == nil {
		d.err = ErrMalformed
	}
	return d.err == nil
}

// fits reports whether the message can still hold n more things of the given size.
func (d *decoder) fits(n, size int) bool {
	return d.expect(n >= 0 && (size == 0 || n <= (len(d.in)-d.owed)/size))
}

func (d *decoder) take(n int) []byte {
	if !d.expect(0 <= n && n <= len(d.in)) {
		return nil
	}
	taken := d.in[:n]
	d.in = d.in[n:]
	return taken
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.in)
	if !d.expect(size > 0) {
		return 0
	}
	d.in = d.in[size:]
	return int(n)
}

func (d *decoder) flag() bool {
	b := d.take(1)
	return len(b) == 1 && d.expect(b[0] <= 1) && b[0] == 1
}

func (d *decoder) text() string { return string(d.take(d.number())) }

func (d *decoder) typeOf() (fingerprint uint64, name string) {
	var packed [8]byte
	copy(packed[:], d.take(len(packed)))
	name = d.text()
	d.expect(name != "")
	return binary.LittleEndian.Uint64(packed[:]), name
}

func (d *decoder) value(v reflect.Value) {
	switch p := d.codec.plan(v.Type()); p.form {
	case rawForm:
		copy(memory(v.Addr(), 1), d.take(p.minBytes))
	case boolForm:
		v.SetBool(d.flag())
	case stringForm:
		v.SetString(d.text())
	case arrayForm:
		d.elements(v)
	case structForm:
		for i := range v.NumField() {
			d.value(field(v, i))
		}
	case refForm:
		d.ref(v)
	case interfaceForm:
		d.dynamic(v)
	case timeForm:
		*as[time.Time](v) = d.time()
	case addrForm:
		d.expect(as[netip.Addr](v).UnmarshalBinary(d.take(d.number())) == nil)
	case localForm:
		d.expect(!d.flag())
	}
}

func (d *decoder) elements(v reflect.Value) {
	for i := 0; i < v.Len() && d.err == nil; i++ {
		d.value(v.Index(i))
	}
}

func (d *decoder) ref(v reflect.Value) {
	switch mark := d.number(); mark {
	case nilRef:
	case newRef:
		d.allocate(v)
	default:
		if i := mark - firstRef; d.expect(0 <= i && i < len(d.refs) && d.refs[i].value.Type() == v.Type()) {
			v.Set(d.refs[i].value)
		}
	}
}

func (d *decoder) allocate(v reflect.Value) {
	t := v.Type()
	length, size := 1, d.codec.plan(t.Elem()).minBytes
	if t.Kind() != reflect.Pointer {
		length = d.number()
	}
	if t.Kind() == reflect.Map {
		size += d.codec.plan(t.Key()).minBytes
	}
	if !d.fits(length, size) {
		return
	}
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, length, length))
	default:
		v.Set(reflect.MakeMap(t))
	}
	d.refs = append(d.refs, ref{v, length, length * size})
	d.owed += length * size
}

func (d *decoder) body(r ref) {
	d.owed -= r.owed
	switch v := r.value; {
	case v.Kind() == reflect.Pointer:
		d.value(v.Elem())
	case v.Kind() == reflect.Map:
		d.entries(v, r.length)
	case d.codec.plan(v.Type().Elem()).form == rawForm:
		copy(memory(v, r.length), d.take(r.owed))
	default:
		d.elements(v)
	}
}

func (d *decoder) entries(m reflect.Value, n int) {
	for i := 0; i < n && d.expect(m.Len() == i); i++ {
		key, elem := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		d.inKey = true
		d.value(key)
		d.inKey = false
		d.value(elem)
		m.SetMapIndex(key, elem)
	}
	d.expect(m.Len() == n) // or a key came twice
}

func (d *decoder) dynamic(v reflect.Value) {
	if !d.flag() {
		return
	}
	fingerprint, name := d.typeOf()
	t := d.codec.registered(fingerprint)
	if t == nil && d.err == nil {
		d.err = fmt.Errorf("an interface in the message holds a %.200q; name that type to RegisterValueType on this rank too", name)
	}
	if d.err != nil || !d.expect(t.Implements(v.Type()) && d.nesting < MaxNesting && (!d.inKey || t.Comparable())) ||
		!d.fits(1, d.codec.plan(t).minBytes) {
		return
	}
	held := reflect.New(t).Elem()
	d.nesting++
	d.value(held)
	d.nesting--
	v.Set(held)
}

// time keeps the sender's location if it has the same zone here at that instant,
// and otherwise fixes the zone.
func (d *decoder) time() time.Time {
	seconds, nanoseconds, place, zone, offset := d.number(), d.number(), d.text(), d.text(), d.number()
	if !d.expect(0 <= nanoseconds && nanoseconds < 1e9) {
		return time.Time{}
	}
	t := time.Unix(int64(seconds), int64(nanoseconds))
	if location := d.location(place); location != nil {
		if zoneHere, offsetHere := t.In(location).Zone(); zoneHere == zone && offsetHere == offset {
			return t.In(location)
		}
	}
	return t.In(time.FixedZone(zone, offset))
}

// maxPlaces bounds how many zone files one message can have looked up.
const maxPlaces = 1024

// location returns nil for a place that this host does not know.
func (d *decoder) location(place string) *time.Location {
	location, tried := d.places[place]
	if tried || place == fixedZone || len(d.places) == maxPlaces {
		return location
	}
	if d.places == nil {
		d.places = map[string]*time.Location{}
	}
	location, _ = time.LoadLocation(place)
	d.places[place] = location
	return location
}
