//go:build libfabric && cgo

package ofi

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
)

// chooser picks among the library's offers.
type chooser struct {
	*settings
	alone     bool         // the btl list allows no other network
	hosts     int          // of the job
	localRank int          // on its node
	addresses []netip.Addr // at which this rank may listen, best first

	found bool // choose has seen a provider that it may take
}

// hardware returns the providers that run on nothing but a card, best first. psm3
// is not among them, since it falls back on any Ethernet.
func hardware() []string { return []string{"cxi", "efa", "opx", "psm2", "gni", "verbs"} }

func (c *chooser) choose(offers []fi.Offer) (fi.Offer, error) {
	wanted, unsuited := c.include, error(nil)
	if len(wanted) == 0 {
		if wanted = hardware(); c.alone {
			wanted = append(wanted, "tcp", "sockets")
		}
	}
	for _, name := range wanted {
		if found := c.named(offers, name); len(found) > 0 {
			c.found = true
			offer, err := c.chooseDomain(found)
			if err == nil {
				return offer, nil
			}
			unsuited = errors.Join(unsuited, fmt.Errorf("the provider %s %w", found[0].Provider, err))
		}
	}
	present := list(offers, func(o fi.Offer) string { return o.Provider })
	switch {
	case unsuited != nil:
		return fi.Offer{}, unsuited
	case len(c.exclude) > 0:
		present += ", and btl_ofi_provider_exclude is " + strings.Join(c.exclude, ",")
	}
	if len(c.include) > 0 {
		return fi.Offer{}, fmt.Errorf("libfabric has no provider of btl_ofi_provider_include (%s) here; it has %s", strings.Join(c.include, ","), present)
	}
	return fi.Offer{}, fmt.Errorf("libfabric finds no card here; it has %s, which btl_ofi_provider_include may name", present)
}

// named returns the offers of the provider with that name, or else of the first that is layered on it.
func (c *chooser) named(offers []fi.Offer, name string) []fi.Offer {
	offers = slices.DeleteFunc(slices.Clone(offers), func(o fi.Offer) bool {
		// That fabric sends no more than a packet at a time, though it states the limit of its reads.
		return o.Provider != name && o.Core() != name || o.Fabric == "efa-direct" ||
			slices.Contains(c.exclude, o.Provider) || slices.Contains(c.exclude, o.Core())
	})
	if len(offers) > 0 && !slices.ContainsFunc(offers, func(o fi.Offer) bool { return o.Provider == name }) {
		name = offers[0].Provider
	}
	return slices.DeleteFunc(offers, func(o fi.Offer) bool { return o.Provider != name })
}

// chooseDomain picks among the offers of one provider. Its error follows the provider's name.
func (c *chooser) chooseDomain(offers []fi.Offer) (fi.Offer, error) {
	if len(c.domains) > 0 {
		domain, all := c.domains[c.localRank%len(c.domains)], list(offers, func(o fi.Offer) string { return o.Domain })
		if offers = slices.DeleteFunc(offers, func(o fi.Offer) bool { return o.Domain != domain }); len(offers) == 0 {
			return fi.Offer{}, fmt.Errorf("has no domain %s, which btl_ofi_domain_include names; it has %s", domain, all)
		}
		return offers[0], nil
	}
	switch first := offers[0]; {
	case first.Core() == "shm" && c.hosts > 1:
		return fi.Offer{}, errors.New("reaches no other host")
	case slices.Contains(hardware(), first.Core()) || !first.Source.IsValid():
		return first, nil
	}
	for _, address := range c.addresses {
		if i := slices.IndexFunc(offers, func(o fi.Offer) bool { return o.Source == address }); i >= 0 {
			return offers[i], nil
		}
	}
	return fi.Offer{}, fmt.Errorf("has none of the addresses %v; see btl_ofi_if_include", c.addresses)
}

// list returns the different values of a field, for a message.
func list(offers []fi.Offer, field func(fi.Offer) string) string {
	var values []string
	for _, o := range offers {
		if !slices.Contains(values, field(o)) {
			values = append(values, field(o))
		}
	}
	if len(values) == 0 {
		return "none"
	}
	return strings.Join(values, ", ")
}
