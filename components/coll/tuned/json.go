package tuned

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// stringOrLastComma finds the commas before a closing bracket, which Open MPI
// allows. It matches strings too, so as to pass over them.
var stringOrLastComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[]}]`)

// jsonRules reads the JSON format token by token, so that each error has its line.
type jsonRules struct {
	*reading
	decoder *json.Decoder
	text    []byte
	offset  int // how far the lines are counted
}

func parseJSON(r *reading, text []byte) error {
	text = stringOrLastComma.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == ',' {
			return append([]byte{' '}, match[1:]...)
		}
		return match
	})
	p := jsonRules{reading: r, decoder: json.NewDecoder(bytes.NewReader(text)), text: text}
	p.decoder.UseNumber()

	fileDistribution, hasCollectives := anyDistribution, false
	err := p.fields(map[string]func() error{
		"rule_file_version":      func() error { return p.expect(json.Number("3")) },
		"module":                 func() error { return p.expect("tuned") },
		"comm_rank_distribution": p.distribution(&fileDistribution),
		"collectives": func() error {
			hasCollectives = true
			return p.object(p.operation)
		},
	})
	if err != nil {
		return err
	}
	if !hasCollectives {
		return errors.New(`there is no key "collectives"`)
	}
	if _, err := p.token(); !errors.Is(err, errEnd) || len(bytes.TrimSpace(text[p.offset:])) > 0 {
		return errors.New("something follows the closing brace")
	}
	for _, sections := range r.rules {
		for i := range sections {
			sections[i].distribution = cmp.Or(sections[i].distribution, fileDistribution)
		}
	}
	return nil
}

func (p *jsonRules) operation(name string) error {
	op := coll.Op(0)
	for op < coll.NumOps && op.String() != strings.ToLower(name) {
		op++
	}
	if op == coll.NumOps {
		return fmt.Errorf("there is no operation %q", name)
	}
	return p.array(func() error {
		s := section{ranks: anySize}
		err := p.fields(map[string]func() error{
			"comm_size_min":          p.number(&s.ranks.low),
			"comm_size_max":          p.number(&s.ranks.high),
			"comm_rank_distribution": p.distribution(&s.distribution),
			"rules":                  func() error { return p.array(func() error { return p.addRule(op, &s) }) },
		})
		p.rules[op] = append(p.rules[op], s)
		return cmp.Or(err, ordered("comm_size", s.ranks))
	})
}

func (p *jsonRules) addRule(op coll.Op, s *section) error {
	r, known := rule{bytes: anySize, choice: choice{number: -1}}, false
	err := p.fields(map[string]func() error{
		"msg_size_min": p.number(&r.bytes.low),
		"msg_size_max": p.number(&r.bytes.high),
		"alg": func() (err error) {
			known, err = p.algorithm(op, &r.number)
			return err
		},
		"faninout": p.number(&r.Fanout),
		"seg_size": p.number(&r.Segment),
		"reqs":     p.number(&r.Requests),
	})
	if err == nil && r.number < 0 {
		return errors.New(`the rule has no key "alg"`)
	}
	if r.Fanout = min(r.Fanout, maxFanout); known {
		s.rules = append(s.rules, r)
	}
	return cmp.Or(err, ordered("msg_size", r.bytes))
}

func ordered(name string, i interval) error {
	if i.low > i.high {
		return fmt.Errorf("%s_min, %d, is above %s_max, %d", name, i.low, name, i.high)
	}
	return nil
}

// algorithm warns of one that is not known. Open MPI passes over its rule, so that one file can serve several releases.
func (p *jsonRules) algorithm(op coll.Op, number *int) (known bool, err error) {
	token, err := p.token()
	if err != nil {
		return false, err
	}
	if name, ok := token.(string); ok {
		*number = catalog[op].number(name)
		known = *number != 0 || strings.EqualFold(name, ignore)
	} else if *number, err = wholeNumber(token); err != nil {
		return false, err
	} else {
		known = *number <= len(catalog[op])
	}
	if !known {
		p.warn(fmt.Sprintf("%v has no algorithm %.60s, so its rules are ignored; it has %v", op, show(token), catalog[op]))
		return false, nil
	}
	return true, p.checkAlgorithm(op, *number)
}

func (p *jsonRules) number(n *int) func() error {
	return func() error {
		token, err := p.token()
		if err == nil {
			*n, err = wholeNumber(token)
		}
		return err
	}
}

func wholeNumber(token json.Token) (int, error) {
	if word, _ := token.(string); strings.EqualFold(word, "inf") {
		return math.MaxInt, nil
	}
	digits, _ := token.(json.Number)
	n, err := strconv.Atoi(string(digits))
	if err != nil || n < 0 {
		return 0, fmt.Errorf(`%s stands where a whole number from 0 on, or "inf", should be`, show(token))
	}
	return n, nil
}

func (p *jsonRules) distribution(d *distribution) func() error {
	return func() error {
		token, err := p.token()
		name, _ := token.(string)
		if *d = distribution(name); err == nil && *d != anyDistribution && *d != singleNode && *d != onePerNode {
			return fmt.Errorf("%s is no distribution; use %q, %q or %q", show(token), anyDistribution, singleNode, onePerNode)
		}
		return err
	}
}

// fields reads an object with the given keys. It passes over any other, as Open MPI does, with a
// warning unless it starts with $ or _, as "$schema" and "_comment" do.
func (p *jsonRules) fields(readers map[string]func() error) error {
	return p.object(func(key string) error {
		if read := readers[key]; read != nil {
			return read()
		}
		if !strings.HasPrefix(key, "$") && !strings.HasPrefix(key, "_") {
			p.warn(fmt.Sprintf("the key %.60q is ignored; those that count here are %s", key, strings.Join(slices.Sorted(maps.Keys(readers)), ", ")))
		}
		return p.decoder.Decode(new(json.RawMessage))
	})
}

func (p *jsonRules) object(value func(key string) error) error {
	seen := map[string]bool{}
	return p.sequence('{', '}', func() error {
		token, err := p.token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		if seen[key] {
			return fmt.Errorf("the key %q is given twice", key)
		}
		seen[key] = true
		return value(key)
	})
}

func (p *jsonRules) array(item func() error) error { return p.sequence('[', ']', item) }

func (p *jsonRules) sequence(opening, closing json.Delim, item func() error) error {
	err := p.expect(opening)
	for err == nil && p.decoder.More() {
		err = item()
	}
	if err != nil {
		return err
	}
	return p.expect(closing)
}

func (p *jsonRules) expect(want json.Token) error {
	token, err := p.token()
	if err == nil && token != want {
		return fmt.Errorf("%s stands where %s should be", show(token), show(want))
	}
	return err
}

var errEnd = errors.New("the file ends too early")

func (p *jsonRules) token() (json.Token, error) {
	token, err := p.decoder.Token()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errEnd
	}
	end := int(p.decoder.InputOffset())
	p.line += bytes.Count(p.text[p.offset:end], []byte("\n"))
	p.offset = end
	return token, err
}

func show(token json.Token) string {
	switch token := token.(type) {
	case string:
		return strconv.Quote(token)
	case nil:
		return "null"
	default:
		return fmt.Sprint(token)
	}
}
