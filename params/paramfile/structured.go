package paramfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	koanftoml "github.com/knadh/koanf/parsers/toml/v2"
	koanfyaml "github.com/knadh/koanf/parsers/yaml"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"
)

// In TOML and YAML the keys of nested tables are joined with "_", and the items
// of an array with ",". koanf's parsers give the values but not their lines, so
// those come from the syntax trees of the libraries underneath.

// keyLines maps the dotted path of a key to its line.
type keyLines map[string]int

// of returns the line of key, or of the nearest table that holds it.
func (l keyLines) of(key string) int {
	for {
		if line, ok := l[key]; ok {
			return line
		}
		dot := strings.LastIndexByte(key, '.')
		if dot < 0 {
			return 1
		}
		key = key[:dot]
	}
}

func parseTOML(path string, data []byte) ([]Entry, error) {
	ko := koanf.New(".")
	if err := ko.Load(rawbytes.Provider(data), koanftoml.Parser()); err != nil {
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decode.Position()
			return nil, errorAt(path, line, fmt.Errorf(`%w (a line is NAME = "VALUE")`, err))
		}
		_, repeated := tomlLines(data)
		return nil, errorAt(path, repeated, err)
	}
	lines, _ := tomlLines(data)
	return flatten(path, ko, lines)
}

// tomlLines also returns the line of the first key that is defined twice, an
// error that the decoder gives no position.
func tomlLines(data []byte) (lines keyLines, repeated int) {
	lines = keyLines{}
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	line, counted := 1, 0
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		for it := node.Key(); it.Next(); {
			key = append(key, string(it.Node().Data))
			offset := max(counted, int(it.Node().Raw.Offset))
			line += bytes.Count(data[counted:offset], []byte("\n"))
			counted = offset
		}
		if node.Kind == unstable.KeyValue {
			key = slices.Concat(table, key)
		} else {
			table = key
		}
		path := strings.Join(key, ".")
		if lines[path] != 0 {
			repeated = cmp.Or(repeated, line)
		}
		lines[path] = line
	}
	return lines, cmp.Or(repeated, line)
}

func parseYAML(path string, data []byte) ([]Entry, error) {
	ko := koanf.New(".")
	if err := ko.Load(rawbytes.Provider(data), koanfyaml.Parser()); err != nil {
		return nil, yamlError(path, err)
	}
	var first yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for next := &first; ; next = new(yaml.Node) {
		err := decoder.Decode(next)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, yamlError(path, err)
		}
		if next != &first && len(next.Content) > 0 && next.Content[0].ShortTag() != "!!null" {
			return nil, errorAt(path, next.Line, errors.New("a second YAML document; put all settings in one"))
		}
	}
	lines := keyLines{}
	for _, root := range first.Content {
		lines.addYAML("", root)
	}
	return flatten(path, ko, lines)
}

// yamlError moves the line from the library's message to its usual place.
func yamlError(path string, err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if typed, ok := errors.AsType[*yaml.TypeError](err); ok && len(typed.Errors) > 0 {
		text = typed.Errors[0]
	}
	line := 1
	if _, err := fmt.Sscanf(text, "line %d:", &line); err == nil {
		_, text, _ = strings.Cut(text, ": ")
	}
	return errorAt(path, line, fmt.Errorf("yaml: %s (a line is NAME: VALUE)", text))
}

func (l keyLines) addYAML(prefix string, node *yaml.Node) {
	if node.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		l[prefix+pair[0].Value] = pair[0].Line
		l.addYAML(prefix+pair[0].Value+".", pair[1])
	}
}

func flatten(path string, ko *koanf.Koanf, lines keyLines) ([]Entry, error) {
	var entries []Entry
	for _, key := range ko.Keys() {
		entry := Entry{Name: key, Line: lines.of(key)}
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
			entry.Path = strings.Map(inHeading, key[:dot]) + key[dot:]
			entry.Name = strings.ReplaceAll(entry.Path, ".", "_")
		}
		value := ko.Get(key)
		if table, ok := value.(map[string]any); ok && len(table) == 0 {
			continue
		}
		var ok bool
		if entry.Value, ok = text(value); !ok || !ValidName(entry.Name) {
			return nil, errorAt(path, entry.Line, fmt.Errorf("%.60q must be a parameter's name with text, a number, a boolean or a list of those", key))
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Line - b.Line })
	return entries, nil
}

// inHeading lets a heading be any text, since it may be only a label.
func inHeading(r rune) rune {
	if notInName(r) {
		return '_'
	}
	return r
}

// text spells a decoded value as a file of Open MPI's would.
func text(value any) (string, bool) {
	switch v := value.(type) {
	case nil:
		return "", true
	case string, bool, int, int64, uint64:
		return fmt.Sprint(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case []any:
		items := make([]string, len(v))
		for i := range v {
			var ok bool
			if items[i], ok = text(v[i]); !ok {
				return "", false
			}
		}
		return strings.Join(items, ","), true
	}
	return "", false
}
