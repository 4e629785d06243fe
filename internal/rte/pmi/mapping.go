package pmi

import (
	"fmt"
	"strconv"
	"strings"
)

// parseMapping reads "(vector,ITEM,...)". An item is "(first,nodes,per)", a bare node number, or
// "[ITEM,...]xTIMES". A list that ends before size ranks starts over.
func parseMapping(text string, size int) (nodes []int, ok bool) {
	p := mappingParser{rest: text, size: size}
	p.expect("(vector,")
	p.items(0)
	p.expect(")")
	if p.bad || p.rest != "" || len(p.nodes) == 0 {
		return nil, false
	}
	p.repeat(0, size)
	return p.nodes, true
}

type mappingParser struct {
	rest  string
	bad   bool
	size  int
	nodes []int // never longer than size
}

const maxMappingDepth = 8

func (p *mappingParser) items(depth int) {
	for more := true; more && !p.bad; more = p.accept(",") {
		switch {
		case p.accept("("):
			first := p.number(",")
			count := p.number(",")
			p.block(first, count, p.number(")"))
		case depth < maxMappingDepth && p.accept("["):
			start := len(p.nodes)
			p.items(depth + 1)
			p.expect("]x")
			p.repeat(start, p.number(""))
		default:
			p.block(p.number(""), 1, 1)
		}
	}
}

func (p *mappingParser) block(first, count, per int) {
	for i := 0; i < count*per && len(p.nodes) < p.size; i++ {
		p.nodes = append(p.nodes, first+i/per)
	}
}

// repeat makes the nodes from start onwards appear the given number of times.
func (p *mappingParser) repeat(start, times int) {
	end := min(start+(len(p.nodes)-start)*times, p.size)
	for i := start; len(p.nodes) < end; i++ {
		p.nodes = append(p.nodes, p.nodes[i])
	}
	p.nodes = p.nodes[:end]
}

func (p *mappingParser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *mappingParser) expect(token string) { p.bad = !p.accept(token) || p.bad }

func (p *mappingParser) number(then string) int {
	after := strings.TrimLeft(p.rest, "0123456789")
	n, err := strconv.ParseUint(p.rest[:len(p.rest)-len(after)], 10, 31)
	p.rest, p.bad = after, p.bad || err != nil
	p.expect(then)
	return int(n)
}

// FormatMapping writes the shortest period of the ranks' nodes in triples, the one form that all clients read.
func FormatMapping(nodes []int) string {
	nodes = nodes[:period(nodes)]
	run := func(from int) (n int) {
		for from+n < len(nodes) && nodes[from+n] == nodes[from] {
			n++
		}
		return n
	}
	var b strings.Builder
	b.WriteString("(vector")
	for i := 0; i < len(nodes); {
		first, count, per := nodes[i], 0, run(i)
		for i < len(nodes) && nodes[i] == first+count && run(i) == per {
			count++
			i += per
		}
		fmt.Fprintf(&b, ",(%d,%d,%d)", first, count, per)
	}
	return b.String() + ")"
}

// period returns the least p for which nodes[i] == nodes[i-p] throughout, from the longest border.
func period(nodes []int) int {
	border := make([]int, len(nodes)+1)
	for i, k := 1, 0; i < len(nodes); i++ {
		for k > 0 && nodes[i] != nodes[k] {
			k = border[k]
		}
		if nodes[i] == nodes[k] {
			k++
		}
		border[i+1] = k
	}
	return len(nodes) - border[len(nodes)]
}
