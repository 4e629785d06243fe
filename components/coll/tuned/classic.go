package tuned

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
)

const versionPrefix = "rule-file-version-"

// classic reads the format that is a stream of numbers: how many operations
// there are; for each, its id and how many communicator sizes; for each of
// those, the size and how many rules; and for each rule its least message size,
// algorithm, fanout and segment size. Version 2 allows the most requests at once
// to follow on the same line.
//
// After an error, every number reads as 0.
type classic struct {
	*reading
	words      []word
	readOnLine int // words
	version    int
	err        error
}

type word struct {
	text string
	line int
}

func parseClassic(r *reading, text []byte) error {
	p := classic{reading: r, version: 1}
	for i, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		for field := range strings.FieldsSeq(line) {
			p.words = append(p.words, word{field, i + 1})
		}
	}
	if len(p.words) > 0 && strings.HasPrefix(p.words[0].text, versionPrefix) {
		p.words[0].text = strings.TrimPrefix(p.words[0].text, versionPrefix)
		p.version = p.number("the version")
		p.require(p.version == 1 || p.version == 2, "version %d is unknown; the classic format has versions 1 and 2", p.version)
	}
	var seen [coll.NumOps]bool
	p.repeat("the number of operations", func() {
		id := p.number("an operation's id")
		if p.require(id < int(coll.NumOps), "there is no operation %d; the ids go from 0 to %d", id, coll.NumOps-1) {
			op := coll.Op(id)
			p.require(!seen[op], "%v has rules already", op)
			seen[op], r.rules[op] = true, p.sections(op)
		}
	})
	if p.err == nil && len(p.words) > 0 {
		r.line = p.words[0].line
		return fmt.Errorf("%q follows the last rule; check the counts above it", p.words[0].text)
	}
	return p.err
}

// sections reads the rules of one operation. Each size reaches up to the next,
// and the first also down to nothing.
func (p *classic) sections(op coll.Op) []section {
	var sections []section
	previous := -1
	p.repeat("the number of communicator sizes", func() {
		size := p.number("a communicator size")
		p.require(size > previous, "communicator size %d follows %d, but the sizes must rise", size, previous)
		next := section{ranks: anySize, distribution: anyDistribution}
		if last := len(sections) - 1; last >= 0 {
			sections[last].ranks.high, next.ranks.low = size-1, size
		}
		p.repeat("the number of rules", func() { next.rules = p.addRule(op, next.rules) })
		sections, previous = append(sections, next), size
	})
	return sections
}

func (p *classic) addRule(op coll.Op, before []rule) []rule {
	r := rule{bytes: anySize}
	r.bytes.low = p.number("a message size")
	if len(before) == 0 {
		p.require(r.bytes.low == 0, "the first rule is for %d bytes, but must be for 0", r.bytes.low)
	} else {
		last := &before[len(before)-1].bytes
		p.require(r.bytes.low > last.low, "message size %d follows %d, but the sizes must rise", r.bytes.low, last.low)
		last.high = r.bytes.low - 1
	}
	if r.number = p.number("an algorithm"); p.err == nil {
		p.err = p.checkAlgorithm(op, r.number)
	}
	r.Fanout = min(p.number("a fanout"), maxFanout)
	r.Segment = p.number("a segment size")
	if p.version >= 2 && p.restOfLine() > 0 {
		r.Requests = p.number("the most requests")
	}
	// Read as a stream, a fifth number would shift all that follows.
	p.require(p.version >= 2 || p.restOfLine() != 1 || p.readOnLine != 4, "a fifth number on a rule's line needs %s2 as the first line", versionPrefix)
	return append(before, r)
}

// restOfLine counts the words left on the current line, up to two.
func (p *classic) restOfLine() int {
	n := 0
	for n < min(2, len(p.words)) && p.words[n].line == p.line {
		n++
	}
	return n
}

func (p *classic) repeat(what string, body func()) {
	for n := p.number(what); n > 0 && p.err == nil; n-- {
		body()
	}
}

func (p *classic) number(what string) int {
	if !p.require(len(p.words) > 0, "the file ends where %s should be", what) {
		return 0
	}
	w := p.words[0]
	if w.line != p.line {
		p.readOnLine = 0
	}
	p.words, p.line = p.words[1:], w.line
	p.readOnLine++
	n, err := strconv.ParseInt(w.text, 0, 0)
	p.require(!errors.Is(err, strconv.ErrRange), "%s is too large for %s", w.text, what)
	if !p.require(err == nil && n >= 0, "%q stands where %s should be, a whole number from 0 on", w.text, what) {
		return 0
	}
	return int(n)
}

// require keeps the first error, and reports whether all is well so far.
func (p *classic) require(ok bool, format string, args ...any) bool {
	if !ok && p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	return p.err == nil
}
