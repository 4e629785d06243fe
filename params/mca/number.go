package mca

import (
	"errors"
	"math/big"
	"strings"
)

var (
	errNotNumber  = errors.New("not a number")
	errOutOfRange = errors.New("out of range")
)

// parseNumber reads an integer, in lower case, as Open MPI writes one: decimal,
// 0x hexadecimal or 0 octal, then a suffix. Unlike Open MPI it reads all of the
// text, so 1.5m and "32 k" mean what they say and 12x is an error.
func parseNumber(text string) (int, error) {
	rest, negative := strings.CutPrefix(text, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	base, alphabet := 10, "0123456789."
	if hex, ok := strings.CutPrefix(rest, "0x"); ok {
		rest, base, alphabet = hex, 16, "0123456789abcdef"
	}
	suffix := strings.TrimLeft(rest, alphabet)
	digits := rest[:len(rest)-len(suffix)]
	shift, ok := suffixShift(strings.TrimSpace(suffix))
	if !ok || digits == "" {
		return 0, errNotNumber
	}
	if len(digits) > 64 {
		return 0, errOutOfRange
	}
	whole, fraction, hasPoint := strings.Cut(digits, ".")
	if base == 10 && !hasPoint && whole[0] == '0' {
		base = 8
	}
	n, ok := new(big.Int).SetString(whole+fraction, base)
	switch {
	case !ok && base == 8:
		return 0, errors.New("a leading 0 makes a number octal, and this is not")
	case !ok:
		return 0, errNotNumber
	}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(fraction))), nil)
	_, remainder := n.QuoRem(n.Lsh(n, shift), scale, new(big.Int))
	// With no suffix, 64.000 may be sixty-four or sixty-four thousand.
	if remainder.Sign() != 0 || shift == 0 && len(fraction) == 3 {
		return 0, errors.New("not a whole number")
	}
	if negative {
		n.Neg(n)
	}
	if !n.IsInt64() {
		return 0, errOutOfRange
	}
	return int(n.Int64()), nil
}

// suffixShift returns the power of two that b, k, kb, kib, m and so on stand for.
func suffixShift(suffix string) (uint, bool) {
	if suffix == "" || suffix == "b" {
		return 0, true
	}
	power := strings.IndexByte("kmgt", suffix[0]) + 1
	unit := suffix[1:]
	return 10 * uint(power), power > 0 && (unit == "" || unit == "b" || unit == "i" || unit == "ib")
}
