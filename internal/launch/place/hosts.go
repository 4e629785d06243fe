// Package place reads host lists, hostfiles, rankfiles and policies, and decides on which host and CPUs
// each rank runs. It follows Open MPI's three steps: it maps processes to hosts and their parts, binds
// them, and ranks them.
package place

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on what a user can ask for.
const (
	MaxRanks    = 1 << 20
	MaxHostfile = 4 << 20 // bytes
)

// A Host is a machine and the number of ranks it should take.
type Host struct {
	Name     string // as ssh takes it, perhaps "user@host"
	Slots    int    // 0 when not given
	MaxSlots int    // a limit that even an oversubscribed job keeps; 0 is none
	Port     int    // of its sshd; 0 is the usual one
}

// uncounted is the slots of "a:*" in a list, which asks for those that a hostfile's line with no count has.
const uncounted = -1

var anyCount = regexp.MustCompile(`:(\*|auto)$`)

// ParseList reads the value of --host: "a,b:4,[::1]:2,c:*". Each mention without a count is one slot,
// unless the list selects from a hostfile or a pool. Scripts often leave a comma at its end.
func ParseList(list string) ([]Host, error) {
	var hosts []Host
	for item := range strings.SplitSeq(strings.Trim(list, ", \n"), ",") {
		item = strings.TrimSpace(item)
		host, err := parseName(anyCount.ReplaceAllString(item, ""))
		if err != nil {
			return nil, err
		}
		if anyCount.MatchString(item) {
			host.Slots = uncounted
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// A Hostfile is a file in Open MPI's syntax ("a slots=2 max_slots=4") or Hydra's ("a:2").
type Hostfile struct {
	Lines    []Host // [Merge] joins those of one host
	Warnings []string

	excluded map[string]bool // by a line "^a"
	warned   map[string]bool // the kinds of fault
}

// ErrNoHost is the fault of a hostfile that has only comments.
var ErrNoHost = errors.New("names no host")

func newHostfile() Hostfile { return Hostfile{excluded: map[string]bool{}, warned: map[string]bool{}} }

// ReadFile reads a hostfile.
func ReadFile(path string) (Hostfile, error) {
	f := newHostfile()
	err := ReadLines("hostfile", path, f.addLine)
	f.Lines = slices.DeleteFunc(f.Lines, func(h Host) bool { return f.excluded[Machine(h.Name)] })
	if err == nil && len(f.Lines) == 0 {
		err = fmt.Errorf("%s %w", path, ErrNoHost)
	}
	return f, err
}

func (f *Hostfile) addLine(where, line string) error {
	if match := rankLine.FindStringSubmatch(line); match != nil { // Open MPI takes a rankfile for its hosts.
		line = match[2] + " slots=1"
	}
	words := strings.Fields(line)
	name, excluded := strings.CutPrefix(strings.TrimSuffix(words[0], ","), "^")
	host, err := parseName(name)
	if err != nil {
		return err
	}
	if excluded {
		f.excluded[Machine(host.Name)] = true
		return nil
	}
	options := strings.Fields(equals.ReplaceAllString(strings.Join(words[1:], " "), "="))
	for _, option := range options {
		name, value, assigned := strings.Cut(option, "=")
		if _, err := strconv.Atoi(option); err == nil {
			name, value, assigned = "slots", option, true
		}
		const forms = "a line is HOST, HOST:N or HOST slots=N max_slots=M"
		if !assigned { // Open MPI passes over such words.
			f.warn("word", "%s: %.40q is ignored: %s", where, option, forms)
			continue
		}
		if value == "" {
			return fmt.Errorf("unexpected %.40q: %s", option, forms)
		}
		name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
		switch {
		case name == "slots" && value == "0": // a host that is to have no ranks
			return nil
		case name == "binding":
			f.warn(name, "%s: binding= has no effect; use --bind-to or a rankfile", where)
		case name == "ifhn":
			f.warn(name, "%s: ifhn= has no effect; use -iface", where)
		default:
			if err := host.set(name, value); err != nil {
				return err
			}
		}
	}
	if host.Slots = cmp.Or(host.Slots, host.MaxSlots); host.MaxSlots != 0 && host.Slots > host.MaxSlots {
		return fmt.Errorf("slots=%d is more than max_slots=%d", host.Slots, host.MaxSlots)
	}
	f.Lines = append(f.Lines, host)
	return nil
}

var equals = regexp.MustCompile(` ?= ?`)

// warn reports only the first fault of a kind, since every line may have it.
func (f *Hostfile) warn(kind, format string, args ...any) {
	if !f.warned[kind] {
		f.warned[kind], f.Warnings = true, append(f.Warnings, fmt.Sprintf(format, args...))
	}
}

func (h *Host) set(option, value string) (err error) {
	var count *int
	switch option {
	case "slots", "cpu", "count":
		count = &h.Slots
	case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max":
		count = &h.MaxSlots
	case "port":
		count = &h.Port
	case "user", "username", "user_name":
		h.Name = value + "@" + h.Name
		return checkName(h.Name)
	default:
		return fmt.Errorf("unknown option %.40q: a host takes slots, max_slots, user and port", option)
	}
	if *count != 0 {
		return fmt.Errorf("%s is given twice", option)
	}
	if *count, err = ParseCount(value); err != nil {
		return fmt.Errorf("%s: %w", option, err)
	}
	return nil
}

// parseName reads HOST or HOST:N. An IPv6 address needs brackets only before a count.
func parseName(word string) (Host, error) {
	user, rest := "", word
	if at := strings.LastIndexByte(word, '@'); at >= 0 {
		user, rest = word[:at+1], word[at+1:]
	}
	name, count, counted := strings.Cut(rest, ":")
	if _, err := netip.ParseAddr(rest); err == nil {
		name, counted = rest, false
	} else if inside, after, ok := strings.Cut(rest, "]"); ok && strings.HasPrefix(inside, "[") {
		name, count, counted = inside[1:], strings.TrimPrefix(after, ":"), after != ""
		if _, err := netip.ParseAddr(name); err != nil || counted && after[0] != ':' {
			return Host{}, fmt.Errorf("%.60q is not [ADDRESS] or [ADDRESS]:N", word)
		}
	}
	host := Host{Name: user + name}
	err := checkName(host.Name)
	if err == nil && counted {
		if host.Slots, err = ParseCount(count); err != nil {
			err = fmt.Errorf("the slots of %s: %w", host.Name, err)
		}
	}
	return host, err
}

// relativeName is Open MPI's way to name a host by its place among the others.
var relativeName = regexp.MustCompile(`^\+n\d{1,7}$`)

// NewHost returns a host that a batch system names.
func NewHost(name string, slots int) (Host, error) {
	return Host{Name: name, Slots: slots}, checkName(name)
}

// checkName refuses what ssh would take for an option, or a shell for syntax.
func checkName(name string) error {
	if relativeName.MatchString(name) {
		return nil
	}
	odd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-:%@", r)
	}
	machine := Machine(name)
	if name == "" {
		return errors.New("a host name is empty")
	}
	if machine == "" || name[0] == '-' || name[0] == '@' || machine[0] == '-' || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("%.60q is not a host name or address", name)
	}
	return nil
}

// Machine returns a host's name without its user.
func Machine(name string) string { return name[strings.LastIndexByte(name, '@')+1:] }

// ParseCount reads a number of ranks or slots. Some systems' wc puts blanks before it.
func ParseCount(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > MaxRanks {
		return 0, fmt.Errorf("%.40q is not a number from 1 to %d", text, MaxRanks)
	}
	return n, nil
}

// Merge joins the mentions of each host, in order of first mention. A host that has several
// gets the sum of their slots, a mention without a count being one.
func Merge(mentions []Host) []Host {
	var hosts []Host
	index := map[string]int{}
	for _, m := range mentions {
		i, seen := index[m.Name]
		if !seen {
			index[m.Name] = len(hosts)
			hosts = append(hosts, m)
			continue
		}
		h := &hosts[i]
		h.Slots = max(1, h.Slots) + max(1, m.Slots)
		h.Port = cmp.Or(h.Port, m.Port)
		if h.MaxSlots != 0 && m.MaxSlots != 0 {
			h.MaxSlots += m.MaxSlots
		} else {
			h.MaxSlots = 0
		}
	}
	return hosts
}
