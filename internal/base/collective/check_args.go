package collective

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	checks "github.com/ompi-go/ompi-go/internal/check"
)

// checkedArgs are the arguments of one rank that others depend on.
type checkedArgs struct {
	shape
	faulty                 bool
	operator, element      string // the element only of a predefined operator
	sendCounts, recvCounts []int

	call, place          string     // the call stays on its rank
	sendTypes, recvTypes signatures // by rank
	edges                []int      // of a neighbourhood: the longest block for each rank
}

// On the wire, arguments are argsNumbers numbers, the two names and the place with a
// zero after each, the counts, and the signatures with their lengths before them.
const (
	argsNumbers = 14
	maxName     = 64
	maxPlace    = 200
	argsHead    = 8*argsNumbers + 2*(maxName+1) + maxPlace + 1 + 2*(wholeSignature+1)
)

// checkedArgsOf must be told whether the program's call is still on the stack.
func (c *Comm) checkedArgsOf(a *Args, calling bool) checkedArgs {
	args := checkedArgs{shape: a.shape(), faulty: a.Fault != nil}
	if d := a.Declared; d != nil {
		args.call, args.place = d.Site.Call, d.Site.Place
		args.takeTypes(a, c.peers.Len())
	} else if calling {
		site := c.rt.checker.Here()
		args.call, args.place = site.Call, site.Place
	}
	if hasCounts(a.Op) {
		args.sendCounts, args.recvCounts = a.SendCounts, a.RecvCounts
	}
	if a.Operator != nil {
		args.operator = shorten(a.Operator.String())
	}
	if a.Operator.Predefined() && a.Type != nil {
		if base, _, _ := a.Type.SinglePredefined(); base == datatype.Byte {
			args.element = datatype.Uint8.String()
		} else if base != nil {
			args.element = shorten(base.String())
		}
	}
	return args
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
	perRank := 2*8*bit(hasCounts(op)) + 8*bit(op.Neighborhood()) + 2*(blockSignature+1)*bit(hasBlockTypes(op))
	return argsHead + perRank*max(c.Size(), c.RemoteSize())
}

func bit(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (args *checkedArgs) encode() []byte {
	text := make([]byte, 0, argsHead+8*(len(args.sendCounts)+len(args.recvCounts)))
	put := func(numbers ...int) {
		for _, n := range numbers {
			text = binary.LittleEndian.AppendUint64(text, uint64(n))
		}
	}
	put(int(args.Op), bit(args.InPlace), bit(args.Commutative), bit(args.Blocking), bit(args.faulty),
		int(args.Root), args.Bytes, args.RemoteBytes, args.Grain,
		len(args.sendCounts), len(args.recvCounts), len(args.edges), len(args.sendTypes), len(args.recvTypes))
	text = append(append(text, args.operator...), 0)
	text = append(append(text, args.element...), 0)
	text = append(append(text, args.place[max(0, len(args.place)-maxPlace):]...), 0)
	put(args.sendCounts...)
	put(args.recvCounts...)
	put(args.edges...)
	for _, list := range [...]signatures{args.sendTypes, args.recvTypes} {
		for _, s := range list {
			text = append(append(text, byte(len(s))), s...)
		}
	}
	return text
}

// decodeArgs takes any bytes. What is missing reads as zero, or as fewer counts.
func decodeArgs(text []byte) (args checkedArgs) {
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
	types := func(n int) (list signatures) {
		for ; n > 0 && len(text) > 0 && int(text[0]) < len(text); n-- {
			end := 1 + int(text[0])
			list, text = append(list, checks.Signature(text[1:end])), text[end:]
		}
		return list
	}
	args.Op, args.InPlace, args.Commutative, args.Blocking, args.faulty = coll.Op(next()), next() != 0, next() != 0, next() != 0, next() != 0
	args.Root, args.Bytes, args.RemoteBytes, args.Grain = int32(next()), next(), next(), next()
	sends, recvs, edges, sendTypes, recvTypes := next(), next(), next(), next(), next()
	args.operator, args.element, args.place = name(), name(), name()
	args.sendCounts, args.recvCounts, args.edges = counts(sends), counts(recvs), counts(edges)
	args.sendTypes, args.recvTypes = types(sendTypes), types(recvTypes)
	return args
}

// shownCounts is how many counts of a list an error shows.
const shownCounts = 8

// String gives the arguments as a call.
func (args *checkedArgs) String() string {
	var name string
	for word := range strings.SplitSeq(args.Op.String(), "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if !args.Blocking {
		name = "I" + strings.ToLower(name[:1]) + name[1:]
	}
	var shown []string
	add := func(given bool, format string, values ...any) {
		if given {
			shown = append(shown, fmt.Sprintf(format, values...))
		}
	}
	list := func(what string, counts []int) {
		add(len(counts) > 0 && len(counts) <= shownCounts, "%s %v bytes", what, counts)
		add(len(counts) > shownCounts, "%s %v... bytes", what, counts[:min(len(counts), shownCounts)])
	}
	add(args.InPlace, "InPlace")
	add(args.Op != coll.Barrier && (args.Bytes > 0 || len(args.sendCounts)+len(args.recvCounts) == 0), "%d bytes", args.Bytes)
	add(args.RemoteBytes > 0, "receiving %d bytes", args.RemoteBytes)
	list("sending", args.sendCounts)
	list("receiving", args.recvCounts)
	add(args.element != "", "%s", args.element)
	add(args.operator != "", "%s", args.operator)
	add(args.operator != "" && !args.Commutative, "not commutative")
	add(args.Op.Rooted() && args.Root >= 0, "root %d", args.Root)
	add(args.Op.Rooted() && args.Root == coll.RootHere, "root Root")
	add(args.Op.Rooted() && args.Root == coll.NoRank, "root ProcNull")
	return name + "(" + strings.Join(shown, ", ") + ")"
}
