package external32

import (
	"encoding/binary"
	"slices"
)

// kind says how a number is converted. All targets are little-endian.
type kind uint8

const (
	swapped  kind = iota + 1
	signed        // narrowed
	unsigned      // narrowed
	extended      // x86's long double, padded to 16 bytes, which becomes a binary128
)

var big, little = binary.BigEndian, binary.LittleEndian

// encode converts whole numbers of f.
func (f *Format) encode(external, native []byte) {
	if f.kind == swapped {
		swap(external, native, f.packed)
		return
	}
	for ; len(native) > 0; external, native = external[f.external:], native[f.packed:] {
		to := external[:f.external]
		if f.kind == extended { // the sign and the exponent stay, and the leading 1 is left out
			clear(to)
			big.PutUint16(to, little.Uint16(native[8:]))
			big.PutUint64(to[2:], little.Uint64(native)<<1)
		} else {
			swap(to, native[:len(to)], len(to))
		}
	}
}

// decode converts whole numbers of f.
func (f *Format) decode(native, external []byte) {
	if f.kind == swapped {
		swap(native, external, f.packed)
		return
	}
	clear(native)
	for ; len(native) > 0; external, native = external[f.external:], native[f.packed:] {
		if f.kind == extended {
			decodeExtended(native, external)
			continue
		}
		swap(native, external[:f.external], f.external)
		for i := f.external; i < f.packed && f.kind == signed && external[0] >= 0x80; i++ {
			native[i] = 0xff
		}
	}
}

// decodeExtended rounds the 112 bits of a fraction to 63, to nearest and to even.
func decodeExtended(native, external []byte) {
	const exponents, one = 1<<15 - 1, 1 << 63
	head, fraction, dropped := big.Uint16(external), big.Uint64(external[2:])>>1, big.Uint64(external[8:])<<15
	switch {
	case head&exponents == exponents:
		if fraction == 0 && dropped != 0 { // it must stay a NaN
			fraction = one >> 1
		}
	case dropped > one || dropped == one && fraction&1 != 0:
		if fraction++; fraction == one {
			head, fraction = head+1, 0
		}
	}
	if head&exponents != 0 {
		fraction |= one
	}
	little.PutUint64(native, fraction)
	little.PutUint16(native[8:], head)
}

// swap copies src, and reverses each of its numbers of size bytes.
func swap(dst, src []byte, size int) {
	switch size {
	case 8:
		for i := 0; i < len(src); i += 8 {
			big.PutUint64(dst[i:], little.Uint64(src[i:]))
		}
	case 4:
		for i := 0; i < len(src); i += 4 {
			big.PutUint32(dst[i:], little.Uint32(src[i:]))
		}
	default:
		copy(dst, src)
		for i := 0; i < len(src) && size > 1; i += size {
			slices.Reverse(dst[i : i+size])
		}
	}
}
