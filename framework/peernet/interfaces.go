package peernet

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// localAddress is an address of this machine. An interface that has none
// appears once with an invalid subnet, so that its name is known.
type localAddress struct {
	device string
	subnet netip.Prefix // not masked: Addr is the interface's own
	up     bool
}

func localAddresses() ([]localAddress, error) {
	devices, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing the network interfaces: %w", err)
	}
	var all []localAddress
	for _, device := range devices {
		addresses, _ := device.Addrs() // one that has just been removed has none
		if len(addresses) == 0 {
			all = append(all, localAddress{device: device.Name})
		}
		for _, address := range addresses {
			if subnet, err := netip.ParsePrefix(address.String()); err == nil {
				all = append(all, localAddress{device.Name, subnet, device.Flags&net.FlagUp != 0})
			}
		}
	}
	return all, nil
}

func (c *Config) allows(ip netip.Addr) bool {
	return ip.Is4() && c.disabledFamily != 4 || ip.Is6() && c.disabledFamily != 6
}

// isGuestBridge reports whether a device has a name that containers and virtual machines give their
// bridges. Those tend to have the same address on every host, and to lead to no other.
func isGuestBridge(device string) bool {
	return slices.ContainsFunc([]string{"docker", "br-", "podman", "cni", "virbr", "lxcbr", "lxdbr"},
		func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}

// candidates returns the addresses that if_include allows, best first.
func (c *Config) candidates(all []localAddress) (chosen []localAddress) {
	for _, sel := range c.include {
		for _, a := range all {
			if sel.matches(a) {
				chosen = append(chosen, a)
			}
		}
	}
	if len(c.include) > 0 {
		return chosen
	}
	var bridges []localAddress
	for _, a := range all {
		if isGuestBridge(a.device) {
			bridges = append(bridges, a)
		} else {
			chosen = append(chosen, a)
		}
	}
	return append(chosen, bridges...)
}

// offer returns the addresses at which other hosts may reach this one, best first.
func (c *Config) offer(all []localAddress) ([]netip.Addr, error) {
	var offered []netip.Addr
	loopback := false
	for _, a := range c.candidates(all) {
		ip := a.subnet.Addr()
		excluded := slices.ContainsFunc(c.exclude, func(s selector) bool { return s.matches(a) })
		switch {
		case !a.up || !c.allows(ip) || excluded || slices.Contains(offered, ip):
		case ip.IsLoopback():
			loopback = true
		case ip.Is4() || !ip.IsLinkLocalUnicast(): // the others mean nothing without the caller's interface
			offered = append(offered, ip)
		}
	}
	if len(offered) == 0 && !loopback && len(c.include) > 0 {
		return nil, fmt.Errorf("%s_if_include leaves no address to listen on; this host has %s", c.prefix, describe(all))
	}
	return offered, nil
}

// unfound returns a warning for each entry of if_include that matches nothing. One list of
// exclusions serves hosts with and without a container's bridge, so an absent one is no fault.
func (c *Config) unfound(all []localAddress) (warnings []string) {
	for _, sel := range c.include {
		if !slices.ContainsFunc(all, sel.matches) {
			warnings = append(warnings, fmt.Sprintf("%q in %s_if_include matches nothing on this host, which has %s", sel.text, c.prefix, describe(all)))
		}
	}
	return warnings
}

func describe(all []localAddress) string {
	texts := make([]string, len(all))
	for i, a := range all {
		switch {
		case !a.subnet.IsValid():
			texts[i] = a.device + " (no address)"
		case !a.up:
			texts[i] = fmt.Sprintf("%s %v (down)", a.device, a.subnet)
		default:
			texts[i] = fmt.Sprintf("%s %v", a.device, a.subnet)
		}
	}
	return strings.Join(texts, ", ")
}
