package pmix

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// maxDepth bounds the nesting of values. Servers use three levels.
const maxDepth = 16

var errShort = errors.New("it ends too early")

// A decoder reads the encoding "v41". After its first error it returns zero values. What it
// returns points into its input, and it allocates only for what has come, never for what a length claims.
type decoder struct {
	rest  []byte
	err   error
	depth int
}

func (d *decoder) more() bool { return d.err == nil && len(d.rest) > 0 }

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.rest = err, nil
	}
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.fail(errShort)
		return nil
	}
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) byte() byte {
	if b := d.take(1); b != nil {
		return b[0]
	}
	return 0
}

// unsigned is not binary.Uvarint, since a ninth byte carries eight bits.
func (d *decoder) unsigned() (n uint64) {
	for shift := 0; shift < 56; shift += 7 {
		b := d.byte()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
	return n | uint64(d.byte())<<56
}

func (d *decoder) signed() int64 {
	n := d.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// length reads how many items follow, each of which takes a byte at least.
func (d *decoder) length() int {
	n := d.unsigned()
	if n > uint64(len(d.rest)) {
		d.fail(errShort)
		return 0
	}
	return int(n)
}

// field reads the count with which each field of a body starts.
func (d *decoder) field(count int) *decoder {
	if n := d.signed(); n != int64(count) {
		d.fail(fmt.Errorf("a field has %d items where %d belong", n, count))
	}
	return d
}

func (d *decoder) text() []byte {
	return bytes.TrimSuffix(d.take(uint64(d.signed())), []byte{0})
}

func (d *decoder) bytes() []byte { return d.take(d.unsigned()) }

func (d *decoder) status() status { return status(d.signed()) }

func (d *decoder) proc() proc { return proc{string(d.text()), uint32(d.unsigned())} }

func (d *decoder) dataType() dataType { return dataType(min(d.unsigned(), math.MaxUint16)) }

// pairs reads fields up to the end. On an error it returns those before it.
func (d *decoder) pairs() (pairs list) {
	for d.more() {
		if p := d.named(string(d.field(1).text())); d.err == nil {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// infos reads the field that has their number, and the one that has them.
func (d *decoder) infos() list {
	n := d.field(1).length()
	if n == 0 {
		return nil
	}
	return d.field(n).infoItems(n)
}

func (d *decoder) infoItems(n int) (infos list) {
	for ; n > 0 && d.err == nil; n-- {
		key := string(d.text())
		d.unsigned() // the flags
		if p := d.named(key); d.err == nil {
			infos = append(infos, p)
		}
	}
	return infos
}

// named reads the value that follows a key.
func (d *decoder) named(key string) pair {
	if d.err != nil {
		return pair{}
	}
	v := d.value(d.dataType())
	if d.err != nil {
		d.err = fmt.Errorf("in %.80q, %w", key, d.err)
	}
	return pair{key, v}
}

// layouts has the parts of the types that the client only passes over. A value carries no
// length, so a type that is neither here nor in [decoder.value] hides all that follows it.
var layouts = map[dataType][]dataType{
	16: {typeString},                                                 // float
	17: {typeString},                                                 // double
	18: {typeInt64, typeInt64},                                       // timeval
	19: {typeUint64},                                                 // time
	28: {typeString, typeValue},                                      // kval
	31: {typeByte},                                                   // pointer
	32: {typeByte},                                                   // scope
	33: {typeByte},                                                   // range
	34: {typeByte},                                                   // command
	35: {typeUint32},                                                 // an info's flags
	36: {typeUint16},                                                 // data type
	37: {typeByte},                                                   // a process's state
	38: {typeProc, typeString, typeString, typePID, typeByte},        // a process's description
	42: {typeBytes},                                                  // compressed string
	43: {typeByte},                                                   // allocation directive
	45: {typeUint16},                                                 // I/O channel
	46: {typeString, typeString, typeByte},                           // environment variable
	50: {typeByte},                                                   // a job's state
	51: {typeByte},                                                   // a link's state
	52: {typeString},                                                 // CPU set
	54: {typeString, typeString, typeUint64, typeUint16, typeUint16}, // device distance
	55: {typeString, typeString, typeBytes},                          // endpoint
	57: {typeUint64},                                                 // device type
	58: {typeUint16},                                                 // locality
	59: {typeBytes},                                                  // compressed bytes
	60: {typeString},                                                 // namespace
	65: {typeBytes},                                                  // data buffer
}

func (d *decoder) value(kind dataType) value {
	if d.depth++; d.depth > maxDepth {
		d.fail(errors.New("values are nested too deeply"))
	}
	defer func() { d.depth-- }()
	v := value{kind: kind}
	if d.err != nil {
		return v
	}
	switch kind {
	case typeUndefined:
	case typeBool, typeByte, typeUint8, typePersistence:
		v.number = int64(d.byte())
	case typeInt8:
		v.number = int64(int8(d.byte()))
	case typeInt, typeInt16, typeInt32, typeInt64, typeStatus:
		v.number = d.signed()
	case typeSize, typeUint, typeUint16, typeUint32, typeUint64, typeRank:
		v.number = int64(d.unsigned())
	case typePID: // The server says which integer its pid_t is.
		v.number = d.value(d.dataType()).number
	case typeValue:
		v = d.value(d.dataType())
	case typeString:
		v.data = d.text()
	case typeBytes:
		v.data = d.bytes()
	case typeProc:
		v.proc = d.proc()
	case typeInfo:
		v.infos = d.infoItems(1)
	case typeArray:
		v.infos = d.array(d.dataType())
	case typeCoordinates:
		d.byte()
		d.array(typeUint32)
	case typeGeometry:
		d.skip(typeSize, typeString, typeString)
		d.array(typeCoordinates)
	case typeRegex:
		d.skipRegex()
	default:
		if layouts[kind] == nil {
			d.fail(fmt.Errorf("a value is of type %d, which ompi-go does not know", kind))
		}
		d.skip(layouts[kind]...)
	}
	return v
}

func (d *decoder) skip(kinds ...dataType) {
	for _, kind := range kinds {
		d.value(kind)
	}
}

// array reads a length and the items, and keeps them if they are infos.
func (d *decoder) array(kind dataType) list {
	switch kind {
	case typeUndefined:
		d.unsigned()
	case typeInfo:
		return d.infoItems(d.length())
	default:
		n := d.length()
		if kind == typePID && n > 0 {
			kind = d.dataType()
		}
		for ; n > 0 && d.err == nil && kind != typeUndefined; n-- {
			d.skip(kind)
		}
	}
	return nil
}

// skipRegex passes over a packed list of hosts or ranks. It is a C string with no length before it,
// or "blob:", the name of a compressor, "size=N:" and N bytes.
func (d *decoder) skipRegex() {
	cString := func() []byte {
		text, rest, ended := bytes.Cut(d.rest, []byte{0})
		if d.rest = rest; !ended {
			d.fail(errShort)
		}
		return text
	}
	switch head := cString(); {
	case bytes.HasPrefix(head, []byte("pmix")), bytes.HasPrefix(head, []byte("raw:")):
	case string(head) == "blob:":
		cString()
		size, err := strconv.ParseUint(string(bytes.Trim(cString(), "size=:")), 10, 32)
		if err != nil {
			d.fail(errors.New("a compressed list has no size"))
		}
		d.take(size)
	default:
		d.fail(fmt.Errorf("a list starts with %.20q, which ompi-go does not know", head))
	}
}
