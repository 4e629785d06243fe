// Package place reads host lists and hostfiles, and decides which host each rank runs on.
package place

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/params/textfile"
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
}

// ParseList reads the value of --host: "a,b:4,[::1]:2". Each mention without a count is one slot,
// unless the list selects from a hostfile.
func ParseList(list string) ([]Host, error) {
	var hosts []Host
	for item := range strings.SplitSeq(list, ",") {
		host, err := parseName(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// ReadFile reads a hostfile.
func ReadFile(path string) ([]Host, error) {
	text, err := textfile.Read(path, MaxHostfile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the hostfile: %w", err)
	}
	return ParseFile(path, text)
}

// ParseFile reads a hostfile in Open MPI's syntax ("a slots=2 max_slots=4") or Hydra's ("a:2").
// A host named on several lines has the sum of their slots, a line without a count being one.
func ParseFile(path string, text []byte) ([]Host, error) {
	if len(text) > MaxHostfile {
		return nil, fmt.Errorf("%s: a hostfile is at most %d MiB", path, MaxHostfile>>20)
	}
	text, err := textfile.Decode(path, text)
	if err != nil {
		return nil, err
	}
	var hosts []Host
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		host, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		hosts = append(hosts, host)
	}
	if len(hosts) == 0 {
		return nil, fmt.Errorf("%s names no host", path)
	}
	return Merge(hosts), nil
}

func parseLine(line string) (Host, error) {
	words := strings.Fields(strings.ReplaceAll(line, "=", " = "))
	host, err := parseName(words[0])
	if err != nil {
		return host, err
	}
	for option := range slices.Chunk(words[1:], 3) {
		if len(option) < 3 || option[1] != "=" {
			return host, fmt.Errorf("unexpected %.40q: a line is HOST, HOST:N or HOST slots=N max_slots=M", option[0])
		}
		if err := host.set(strings.ToLower(option[0]), option[2]); err != nil {
			return host, err
		}
	}
	if host.Slots == 0 {
		host.Slots = host.MaxSlots
	}
	if host.MaxSlots != 0 && host.Slots > host.MaxSlots {
		return host, fmt.Errorf("slots=%d is more than max_slots=%d", host.Slots, host.MaxSlots)
	}
	return host, nil
}

func (h *Host) set(option, value string) (err error) {
	var count *int
	switch option {
	case "slots", "cpu", "count":
		count = &h.Slots
	case "max_slots", "max-slots":
		count = &h.MaxSlots
	case "user", "username":
		h.Name = value + "@" + h.Name
		return checkName(h.Name)
	default:
		return fmt.Errorf("unknown option %.40q: a host takes slots, max_slots and user", option)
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

// checkName refuses what ssh would take for an option, or a shell for syntax.
func checkName(name string) error {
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

// ParseCount reads a number of ranks or slots.
func ParseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > MaxRanks {
		return 0, fmt.Errorf("%.40q is not a number from 1 to %d", text, MaxRanks)
	}
	return n, nil
}

// Merge joins the mentions of each host, in order of first mention.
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
		if h.MaxSlots != 0 && m.MaxSlots != 0 {
			h.MaxSlots += m.MaxSlots
		} else {
			h.MaxSlots = 0
		}
	}
	return hosts
}

// Choose combines --host and --hostfile, either of which may be empty. With both, the list selects
// from the file; with neither, the job runs here.
func Choose(list, file []Host) ([]Host, error) {
	if len(list) == 0 && len(file) == 0 {
		return []Host{{Name: "localhost"}}, nil
	}
	if len(list) == 0 {
		return slices.Clone(file), nil
	}
	hosts := Merge(list)
	for i, h := range hosts {
		known := Host{Name: h.Name, Slots: 1}
		if len(file) > 0 {
			at := slices.IndexFunc(file, func(f Host) bool { return f.Name == h.Name || Machine(f.Name) == h.Name })
			if at < 0 {
				return nil, fmt.Errorf("--host names %s, which the hostfile does not", h.Name)
			}
			known = file[at]
		}
		if h.Slots != 0 {
			known.Slots = h.Slots
		}
		hosts[i] = known
	}
	return hosts, nil
}
