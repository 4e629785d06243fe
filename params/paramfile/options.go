package paramfile

import (
	"errors"
	"fmt"
	"strings"
)

// option reads one of mpirun's options and its arguments.
func (s *scanner) option() error {
	flag, err := s.word()
	if err != nil {
		return err
	}
	switch strings.ToLower(strings.TrimLeft(flag, "-")) {
	case "mca", "gmca", "omca", "prtemca", "pmixmca":
		err = s.mcaOption(flag)
	case "x":
		err = s.envOption()
	default:
		err = fmt.Errorf("unknown option %.60q: a file may hold --mca NAME VALUE and -x VARIABLE[=VALUE]", flag)
	}
	if err != nil {
		return err
	}
	return s.endOption(flag)
}

func (s *scanner) mcaOption(flag string) error {
	name, err := s.argument(flag + " needs a name and a value")
	if err != nil {
		return err
	}
	if !ValidName(name) {
		return fmt.Errorf("%.60q is not a parameter's name: write %s NAME VALUE", name, flag)
	}
	value, err := s.argument(flag + " " + name + ` needs a value (write "" for an empty one)`)
	if err != nil {
		return err
	}
	s.entries = append(s.entries, Entry{Name: name, Value: value, Line: s.line})
	return nil
}

func (s *scanner) envOption() error {
	arg, err := s.argument("-x needs VARIABLE or VARIABLE=VALUE")
	if err != nil {
		return err
	}
	name, value, assigned := strings.Cut(arg, "=")
	if !ValidName(name) {
		return fmt.Errorf("%.60q is not a variable's name: write -x VARIABLE or -x VARIABLE=VALUE", name)
	}
	kind := ForwardEnv
	if assigned {
		kind = SetEnv
	}
	s.entries = append(s.entries, Entry{Kind: kind, Name: name, Value: value, Line: s.line})
	return nil
}

// endOption checks that only another option follows on this line. A backslash
// at its end, left from a shell command, means nothing.
func (s *scanner) endOption(flag string) error {
	line := s.line
	more, err := s.more()
	if !more || s.line != line || s.rest[0] == '-' {
		return err
	}
	if rest := s.restOfLine(); strings.TrimFunc(rest, isBlank) == `\` {
		s.rest = s.rest[len(rest):]
		return nil
	}
	return fmt.Errorf("%.60q follows the value of %s; put a value with blanks in quotes", s.restOfLine(), flag)
}

// argument reads the next word of the line, which must not be the next option.
func (s *scanner) argument(missing string) (string, error) {
	s.skipBlanks()
	ahead := *s
	switch next := ahead.takeUntil(endsWord); {
	case next == "", next == "-x", next == "-mca", next == `\`, next == "//", next == "/*",
		next[0] == '#', strings.HasPrefix(next, "--"):
		return "", errors.New(missing)
	}
	return s.word()
}

func endsWord(r rune) bool { return r == '\n' || isBlank(r) }

// word reads up to a blank outside quotes, as a shell would. A blank after a
// comma does not end it, so that "self, tcp" is one list.
func (s *scanner) word() (string, error) {
	var word strings.Builder
	for {
		part := s.takeUntil(func(r rune) bool { return endsWord(r) || closingQuote(string(r)) != 0 })
		word.WriteString(part)
		if closingQuote(s.rest) != 0 {
			inside, err := s.quoted()
			if err != nil {
				return "", err
			}
			word.WriteString(inside)
			continue
		}
		s.skipBlanks()
		if !strings.HasSuffix(part, ",") || s.rest == "" || strings.ContainsAny(s.rest[:1], "\n-#/\\") {
			return word.String(), nil
		}
	}
}
