package mca

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// kind is the type of a parameter, by the name that listings give it.
type kind string

const (
	intKind        kind = "int"
	sizeKind       kind = "size"
	boolKind       kind = "bool"
	autoBoolKind   kind = "auto_bool"
	stringKind     kind = "string"
	durationKind   kind = "duration"
	listKind       kind = "list"
	enumKind       kind = "enum"
	verbosityKind  kind = "verbosity"
	componentsKind kind = "components"
)

// value holds a parameter of any kind, in the field that suits it.
type value struct {
	number int
	text   string
	items  []string
}

// auto is the number of an auto_bool that is neither true nor false.
const auto = -1

func boolValue(b bool) value {
	if b {
		return value{number: 1}
	}
	return value{}
}

func verbosities() []Choice {
	return []Choice{{-1, "none"}, {0, "error"}, {10, "component"}, {20, "warn"}, {40, "info"}, {60, "trace"}, {80, "debug"}, {100, "max"}}
}

// parse reads text as a value of d. Its error says what is allowed.
func (d *declaration) parse(text string) (value, error) {
	set := d.scope.set
	switch d.kind {
	case stringKind:
		return value{text: set.expandHome(text)}, nil
	case listKind:
		return value{items: set.splitList(text)}, nil
	case componentsKind:
		return d.parseComponents(text)
	default:
	}
	n, err := d.parseScalar(strings.ToLower(strings.TrimSpace(text)))
	if err == nil && (d.kind == intKind || d.kind == sizeKind || d.kind == durationKind) && (n < d.lowest || n > d.highest) {
		err = errOutOfRange
	}
	if err != nil {
		return value{}, fmt.Errorf("%w; allowed: %s", err, d.allowed())
	}
	return value{number: n}, nil
}

func (d *declaration) parseScalar(text string) (int, error) {
	if text == "" {
		return 0, errors.New("the value is missing")
	}
	switch d.kind {
	case boolKind:
		b, err := parseBool(text)
		return boolValue(b).number, err
	case autoBoolKind:
		if text == "auto" {
			return auto, nil
		}
		b, err := parseBool(text)
		return boolValue(b).number, err
	case durationKind:
		return parseDuration(text)
	case enumKind, verbosityKind:
		return d.parseChoice(text)
	default:
		return parseNumber(text)
	}
}

func parseBool(text string) (bool, error) {
	switch text {
	case "true", "t", "yes", "y", "enabled", "on":
		return true, nil
	case "false", "f", "no", "n", "disabled", "off":
		return false, nil
	}
	n, err := parseNumber(text)
	if err != nil {
		return false, errors.New("not a boolean")
	}
	return n != 0, nil
}

func parseDuration(text string) (int, error) {
	text = strings.Join(strings.Fields(text), " ")
	for _, unit := range []string{"h", "m", "s", "ms", "us", "µs", "ns"} {
		text = strings.ReplaceAll(strings.ReplaceAll(text, " "+unit, unit), unit+" ", unit)
	}
	if strings.Trim(text, "+-.0123456789") == "" {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("not a duration")
	}
	return int(d), nil
}

func (d *declaration) parseChoice(text string) (int, error) {
	n, err := parseNumber(text)
	names := make([]string, len(d.choices))
	for i, c := range d.choices {
		if err == nil && c.Value == n || fold(c.Name) == fold(text) {
			return c.Value, nil
		}
		names[i] = c.Name
	}
	if err == nil && d.kind == verbosityKind {
		return min(max(n, -1), 100), nil
	}
	if near := nearest(text, names); err != nil && near != "" {
		return 0, fmt.Errorf("not one of the choices (did you mean %q?)", near)
	}
	return 0, errors.New("not one of the choices")
}

// expandHome replaces ~/ at the start and after each colon, as Open MPI does.
func (s *Set) expandHome(text string) string {
	if !strings.Contains(text, "~/") {
		return text
	}
	home := s.getenv("HOME")
	if home == "" {
		return text
	}
	return strings.ReplaceAll(":"+text, ":~/", ":"+strings.TrimSuffix(home, "/")+"/")[1:]
}

func (s *Set) splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(unquote(item)); item != "" {
			items = append(items, s.expandHome(item))
		}
	}
	return items
}

// format spells v so that parse reads it back.
func (d *declaration) format(v value) string {
	switch d.kind {
	case stringKind, componentsKind:
		return v.text
	case listKind:
		return strings.Join(v.items, ",")
	case boolKind, autoBoolKind:
		if v.number == auto {
			return "auto"
		}
		return strconv.FormatBool(v.number != 0)
	case durationKind:
		return time.Duration(v.number).String()
	default:
	}
	for _, c := range d.choices {
		if c.Value == v.number {
			return c.Name
		}
	}
	return strconv.Itoa(v.number)
}

// allowed says in words what parse accepts.
func (d *declaration) allowed() string {
	switch d.kind {
	case intKind:
		return "an integer" + d.bounds()
	case sizeKind:
		return "a number of bytes" + d.bounds() + ", with an optional k, m or g"
	case durationKind:
		return "a time such as 250ms or 2m" + d.bounds()
	case boolKind:
		return "true or false"
	case autoBoolKind:
		return "auto, true or false"
	case listKind:
		return "a comma list"
	case componentsKind:
		return "a comma list of " + strings.Join(d.componentNames(), ", ") + ", or ^ and a list of those to leave out"
	case enumKind, verbosityKind:
		words := make([]string, len(d.choices))
		for i, c := range d.choices {
			words[i] = fmt.Sprintf("%s (%d)", c.Name, c.Value)
		}
		if d.kind == verbosityKind {
			words = append(words, "or a number between")
		}
		return strings.Join(words, ", ")
	default:
		return "any text"
	}
}

func (d *declaration) bounds() string {
	lowest, highest := d.format(value{number: d.lowest}), d.format(value{number: d.highest})
	switch {
	case d.highest != math.MaxInt && d.lowest == math.MinInt:
		return " up to " + highest
	case d.highest != math.MaxInt:
		return " from " + lowest + " to " + highest
	case d.lowest != math.MinInt:
		return " from " + lowest + " up"
	}
	return ""
}
