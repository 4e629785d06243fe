package paramfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxErrors keeps a file that is no parameter file at all from filling the screen.
const maxErrors = 10

// scanner reads Open MPI's format:
//
//	name = value                      # or // or /* */ comments, anywhere
//	--mca name value -x VAR=v -x VAR  # any number on a line
type scanner struct {
	rest    string // what is left of the file
	line    int
	entries []Entry
}

func parseConf(path, text string) ([]Entry, error) {
	s := &scanner{rest: text, line: 1}
	var errs []error
	for s.rest != "" && len(errs) < maxErrors {
		good := len(s.entries)
		if err := s.statement(); err != nil {
			s.entries = s.entries[:good]
			errs = append(errs, errorAt(path, s.line, err))
		}
		_, s.rest, _ = strings.Cut(s.rest, "\n")
		s.line++
	}
	return s.entries, errors.Join(errs...)
}

// statement reads up to the end of a line.
func (s *scanner) statement() error {
	for {
		more, err := s.more()
		if !more {
			return err
		}
		if s.rest[0] == '-' {
			err = s.option()
		} else {
			err = s.assignment()
		}
		if err != nil {
			return err
		}
	}
}

// more skips blanks and comments, and reports whether the line holds anything else.
func (s *scanner) more() (bool, error) {
	for {
		s.skipBlanks()
		switch {
		case s.rest == "" || s.rest[0] == '\n':
			return false, nil
		case s.rest[0] == '#' || strings.HasPrefix(s.rest, "//"):
			s.rest = s.rest[len(s.restOfLine()):]
		case strings.HasPrefix(s.rest, "/*"):
			comment, after, closed := strings.Cut(s.rest[2:], "*/")
			s.rest = after
			if !closed {
				return false, errors.New("this /* comment is never closed; end it with */")
			}
			s.line += strings.Count(comment, "\n")
		default:
			return true, nil
		}
	}
}

// isBlank counts a byte-order mark, which joining two files leaves in the middle.
func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) || r == '\uFEFF' }

func (s *scanner) skipBlanks() { s.rest = strings.TrimLeftFunc(s.rest, isBlank) }

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return line
}

// takeUntil consumes and returns what comes before the first rune that stops it.
func (s *scanner) takeUntil(stop func(rune) bool) string {
	end := strings.IndexFunc(s.rest, stop)
	if end < 0 {
		end = len(s.rest)
	}
	taken := s.rest[:end]
	s.rest = s.rest[end:]
	return taken
}

func (s *scanner) assignment() error {
	text := s.restOfLine()
	name := s.takeUntil(notInName)
	s.skipBlanks()
	if name == "export" && strings.HasPrefix(s.rest, "OMPI_MCA_") { // pasted from a shell script
		name = s.takeUntil(notInName)
		s.skipBlanks()
	}
	after, found := strings.CutPrefix(s.rest, "=")
	if !found || !ValidName(name) {
		return fmt.Errorf("cannot read %.60q: a line is NAME = VALUE, --mca NAME VALUE, -x VARIABLE[=VALUE] or a # comment", text)
	}
	s.rest = after
	value, err := s.value()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	s.entries = append(s.entries, Entry{Name: name, Value: value, Line: s.line})
	line := s.line
	more, err := s.more()
	if more && s.line == line {
		return fmt.Errorf("%s: %.60q follows the value; put the whole value in one pair of quotes, or # before a comment", name, s.restOfLine())
	}
	return err
}

// value reads the right side of an assignment, up to any comment. Its items
// may be quoted one by one: "a", "b".
func (s *scanner) value() (string, error) {
	var value strings.Builder
	for {
		if closingQuote(strings.TrimLeftFunc(s.rest, isBlank)) == 0 {
			return value.String() + s.bare(), nil
		}
		s.skipBlanks()
		item, err := s.quoted()
		if err != nil {
			return "", err
		}
		value.WriteString(item)
		s.skipBlanks()
		after, isList := strings.CutPrefix(s.rest, ",")
		if !isList {
			return value.String(), nil
		}
		s.rest = after
		value.WriteByte(',')
	}
}

// bare reads an unquoted value. A comment starts only after a blank, so that
// "a#1" and "http://host" stay whole, as does a value such as "//host/share".
func (s *scanner) bare() string {
	line := s.restOfLine()
	afterBlank, started := false, false
	for i, r := range line {
		if afterBlank && startsComment(line[i:], started) {
			line = line[:i]
			break
		}
		afterBlank = isBlank(r)
		started = started || !afterBlank
	}
	s.rest = s.rest[len(line):]
	return strings.TrimFunc(line, isBlank)
}

func startsComment(text string, afterValue bool) bool {
	if !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*") {
		return text[0] == '#'
	}
	next, size := utf8.DecodeRuneInString(text[2:])
	return afterValue || size == 0 || isBlank(next)
}

// closingQuote returns the partner of the quote that text starts with, or 0.
// Word processors and web pages turn straight quotes into curly ones.
func closingQuote(text string) rune {
	switch r, _ := utf8.DecodeRuneInString(text); r {
	case '"', '\'':
		return r
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

// quoted reads from an opening quote to its partner. There are no escapes.
func (s *scanner) quoted() (string, error) {
	closing := closingQuote(s.rest)
	_, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	inside := s.takeUntil(func(r rune) bool { return r == closing || r == '\n' })
	after, closed := strings.CutPrefix(s.rest, string(closing))
	if !closed {
		return "", fmt.Errorf("the closing %c is missing", closing)
	}
	s.rest = after
	return inside, nil
}
