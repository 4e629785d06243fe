package collective

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// checkedArgs are the arguments of one rank that others depend on.
type checkedArgs struct {
	shape
	faulty                 bool
	operator, element      string // the element only of a predefined operator
	sendCounts, recvCounts []int
}

// On the wire, arguments are argsNumbers numbers, the two names with a zero after
// each, and the counts.
const (
	argsNumbers = 11
	maxName     = 64
	argsHead    = 8*argsNumbers + 2*(maxName+1)
)

func checkedArgsOf(a *Args) checkedArgs {
	t := checkedArgs{shape: a.shape(), faulty: a.Fault != nil}
	if hasCounts(a.Op) {
		t.sendCounts, t.recvCounts = a.SendCounts, a.RecvCounts
	}
	if a.Operator != nil {
		t.operator = shorten(a.Operator.String())
	}
	if a.Operator.Predefined() && a.Type != nil {
		if base, _, _ := a.Type.SinglePredefined(); base == datatype.Byte {
			t.element = datatype.Uint8.String()
		} else if base != nil {
			t.element = shorten(base.String())
		}
	}
	return t
}

// shorten keeps names that differ apart.
func shorten(name string) string {
	if len(name) <= maxName {
		return name
	}
	return fmt.Sprintf("%s...%08x", name[:maxName-11], crc32.ChecksumIEEE([]byte(name)))
}

// hasCounts reports whether an operation has counts that are checked. Those of
// a neighbourhood choose no algorithm, so its own messages tell of a mismatch.
func hasCounts(op coll.Op) bool {
	return op == coll.Allgatherv || op == coll.Alltoallv || op == coll.Alltoallw || op == coll.Gatherv ||
		op == coll.Scatterv || op == coll.ReduceScatter
}

// argsSize bounds the encoded arguments of any rank of c.
func (c *Comm) argsSize(op coll.Op) int {
	if !hasCounts(op) {
		return argsHead
	}
	return argsHead + 2*8*max(c.Size(), c.RemoteSize())
}

func number(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (t *checkedArgs) encode() []byte {
	text := make([]byte, 0, argsHead+8*(len(t.sendCounts)+len(t.recvCounts)))
	put := func(numbers ...int) {
		for _, n := range numbers {
			text = binary.LittleEndian.AppendUint64(text, uint64(n))
		}
	}
	put(int(t.Op), number(t.InPlace), number(t.Commutative), number(t.Blocking), number(t.faulty),
		int(t.Root), t.Bytes, t.RemoteBytes, t.Grain, len(t.sendCounts), len(t.recvCounts))
	text = append(append(text, t.operator...), 0)
	text = append(append(text, t.element...), 0)
	put(t.sendCounts...)
	put(t.recvCounts...)
	return text
}

// decodeArgs takes any bytes. What is missing reads as zero, or as fewer counts.
func decodeArgs(text []byte) (t checkedArgs) {
	next := func() (n int) {
		if len(text) >= 8 {
			n, text = int(binary.LittleEndian.Uint64(text)), text[8:]
		}
		return n
	}
	name := func() string {
		var before []byte
		before, text, _ = bytes.Cut(text, []byte{0})
		return string(before)
	}
	counts := func(n int) (list []int) {
		for range min(n, len(text)/8) {
			list = append(list, next())
		}
		return list
	}
	t.Op, t.InPlace, t.Commutative, t.Blocking, t.faulty = coll.Op(next()), next() != 0, next() != 0, next() != 0, next() != 0
	t.Root, t.Bytes, t.RemoteBytes, t.Grain = int32(next()), next(), next(), next()
	sends, recvs := next(), next()
	t.operator, t.element = name(), name()
	t.sendCounts, t.recvCounts = counts(sends), counts(recvs)
	return t
}

// shownCounts is how many counts of a list an error shows.
const shownCounts = 8

// String gives the arguments as a call.
func (t *checkedArgs) String() string {
	var name string
	for word := range strings.SplitSeq(t.Op.String(), "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if !t.Blocking {
		name = "I" + strings.ToLower(name[:1]) + name[1:]
	}
	var args []string
	add := func(given bool, format string, values ...any) {
		if given {
			args = append(args, fmt.Sprintf(format, values...))
		}
	}
	list := func(what string, counts []int) {
		add(len(counts) > 0 && len(counts) <= shownCounts, "%s %v bytes", what, counts)
		add(len(counts) > shownCounts, "%s %v... bytes", what, counts[:min(len(counts), shownCounts)])
	}
	add(t.InPlace, "InPlace")
	add(t.Op != coll.Barrier && (t.Bytes > 0 || len(t.sendCounts)+len(t.recvCounts) == 0), "%d bytes", t.Bytes)
	add(t.RemoteBytes > 0, "receiving %d bytes", t.RemoteBytes)
	list("sending", t.sendCounts)
	list("receiving", t.recvCounts)
	add(t.element != "", "%s", t.element)
	add(t.operator != "", "%s", t.operator)
	add(t.operator != "" && !t.Commutative, "not commutative")
	add(t.Op.Rooted() && t.Root >= 0, "root %d", t.Root)
	add(t.Op.Rooted() && t.Root == coll.RootHere, "root Root")
	add(t.Op.Rooted() && t.Root == coll.NoRank, "root ProcNull")
	return name + "(" + strings.Join(args, ", ") + ")"
}
