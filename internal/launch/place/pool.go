package place

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Localhost is the one name that all names of the launcher's own host become.
const Localhost = "localhost"

// A Pool is the hosts that a job has without naming any: a batch system's allocation, or a default hostfile.
// The zero Pool is this host.
type Pool struct {
	Source string // for messages: "the Slurm allocation"
	Hosts  []Host
	Batch  bool   // a batch system gave them
	Here   string // its name for this host, if that is among them
}

// Choose returns the hosts of a program, given the mentions of --host and of a hostfile, either of which may be empty.
// The list selects from the file, and both from the pool, whose slots a host keeps unless it is given a count.
func (p Pool) Choose(list, file []Host) ([]Host, error) {
	hosts, outer := slices.Clone(p.Hosts), p
	var err error
	if len(file) > 0 {
		if hosts, err = p.complete(file, 0); err != nil {
			return nil, err
		}
		outer = Pool{Hosts: hosts, Batch: p.Batch, Here: p.Here}
	}
	if len(list) > 0 {
		if hosts, err = outer.complete(list, 1); err != nil {
			return nil, err
		}
		known := outer.index()
		if at := slices.IndexFunc(hosts, func(h Host) bool { return known.find(h.Name) < 0 }); at >= 0 && len(file) > 0 {
			return nil, fmt.Errorf("--host names %s, which the hostfile does not", hosts[at].Name)
		}
	}
	if len(hosts) == 0 {
		return []Host{{Name: Localhost}}, nil
	}
	for i, h := range hosts {
		hosts[i].Name = p.localized(h.Name)
	}
	return Merge(hosts), nil
}

// complete joins mentions, and adds what the pool knows of them. Any other host that has no count gets otherSlots.
func (p Pool) complete(mentions []Host, otherSlots int) ([]Host, error) {
	mentions, known := slices.Clone(mentions), p.index()
	for i, m := range mentions {
		name, err := known.resolve(m.Name)
		if err != nil {
			return nil, err
		}
		mentions[i].Name = name
	}
	hosts := Merge(mentions)
	for i, h := range hosts {
		base := Host{Slots: otherSlots}
		if h.Slots == uncounted {
			h.Slots, base.Slots = 0, 0
		}
		if at := known.find(h.Name); at >= 0 {
			base = p.Hosts[at]
		}
		hosts[i] = Host{h.Name, cmp.Or(h.Slots, base.Slots), cmp.Or(h.MaxSlots, base.MaxSlots), cmp.Or(h.Port, base.Port)}
	}
	return hosts, nil
}

// Request returns a program's request. Pins bring their own hosts unless some are named or allocated.
func (p Pool) Request(ranks int, policy Policy, list, file []Host) (Request, error) {
	hosts, err := p.Choose(list, file)
	if err != nil || policy.Pins == nil {
		return Request{ranks, hosts, policy}, err
	}
	policy.Pins = slices.Clone(policy.Pins)
	chosen, pooled := Pool{Hosts: hosts, Batch: p.Batch}.index(), p.index()
	var mentions []Host
	for i, pin := range policy.Pins {
		if at := pooled.find(pin.Host); at >= 0 {
			pin.Host = p.localized(p.Hosts[at].Name)
		}
		name, err := chosen.resolve(pin.Host)
		if err != nil {
			return Request{}, fmt.Errorf("%s: %w", cmp.Or(pin.Where, "the sequence"), err)
		}
		policy.Pins[i].Host = p.localized(name)
		mentions = append(mentions, Host{Name: policy.Pins[i].Host, Slots: 1})
	}
	if len(list)+len(file) == 0 && !p.Batch {
		hosts = Merge(mentions)
	}
	return Request{ranks, hosts, policy}, nil
}

// Outside returns those of the hosts that a batch system has not given to the job.
func (p Pool) Outside(hosts []Host) (names []string) {
	known := p.index()
	for _, h := range hosts {
		if p.Batch && known.find(h.Name) < 0 {
			names = append(names, DisplayName(h.Name))
		}
	}
	return names
}

// Has reports whether the pool has a host by exactly that name.
func (p Pool) Has(name string) bool {
	return slices.ContainsFunc(p.Hosts, func(h Host) bool { return h.Name == name })
}

func (p Pool) localized(name string) string {
	if name == p.Here || isLocal(name) {
		return Localhost
	}
	return name
}

// An index finds the hosts of a pool by any of their names.
type index struct {
	Pool
	at map[string]int
}

func (p Pool) index() index {
	x := index{p, map[string]int{}}
	for i, h := range slices.Backward(p.Hosts) {
		x.at[p.localized(h.Name)], x.at[Machine(h.Name)] = i, i
		if p.Batch { // which may spell them with a domain or without
			x.at[ShortName(h.Name)] = i
		}
	}
	for i, h := range p.Hosts {
		x.at[h.Name] = i
	}
	return x
}

// find returns -1 for a host that the pool lacks.
func (x index) find(name string) int {
	if at, ok := x.at[name]; ok {
		return at
	}
	if at, ok := x.at[x.localized(name)]; ok {
		return at
	}
	if at, ok := x.at[ShortName(name)]; ok && x.Batch && !strings.Contains(x.Hosts[at].Name, ".") {
		return at
	}
	return -1
}

// resolve returns the pool's name for a host, which may be "+n2" for its third. Any other keeps its name.
func (x index) resolve(name string) (string, error) {
	if number, relative := strings.CutPrefix(name, "+n"); relative {
		if n, _ := strconv.Atoi(number); n < len(x.Hosts) {
			return x.Hosts[n].Name, nil
		}
		return "", fmt.Errorf("there is no host %s: they count from +n0, and there are %d to choose from", name, len(x.Hosts))
	}
	if at := x.find(name); at >= 0 {
		return x.Hosts[at].Name, nil
	}
	return name, nil
}

// ShortName returns a host's name without its domain. An address stays whole.
func ShortName(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return name
}

// isLocal reports whether a name is this host's, with no user or with the launcher's own.
func isLocal(name string) bool {
	name = strings.TrimPrefix(name, cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"))+"@")
	name = strings.ToLower(name)
	if address, err := netip.ParseAddr(name); err == nil {
		name = address.String()
	}
	return name == Localhost || slices.Contains(ownNames(), name)
}

// ownNames lists this host's names and addresses. It asks no name server, which could stall a launch.
var ownNames = sync.OnceValue(func() []string {
	full := strings.ToLower(DisplayName(Localhost))
	names := []string{full, ShortName(full), "127.0.0.1", "::1"}
	addresses, _ := net.InterfaceAddrs() // Without them, ssh still reaches this host.
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			names = append(names, prefix.Addr().String())
		}
	}
	return names
})

// DisplayName returns what messages call a host.
func DisplayName(host string) string {
	if host == Localhost {
		if name, err := os.Hostname(); err == nil {
			return name
		}
	}
	return Machine(host)
}
