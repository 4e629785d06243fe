package peernet

import (
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

// machine is made up: nothing here listens or dials.
func machine() []localAddress {
	subnet := netip.MustParsePrefix
	return []localAddress{
		{"lo", subnet("127.0.0.1/8"), true},
		{"docker0", subnet("172.17.0.1/16"), true},
		{"eth0", subnet("10.0.0.1/24"), true},
		{"eth0", subnet("2001:db8::1/64"), true},
		{"eth0", subnet("fe80::1/64"), true},
		{"eth1", subnet("10.1.0.1/24"), false},
		{device: "ib0"},
	}
}

func TestOffer(t *testing.T) {
	for settings, want := range map[string]string{
		"if_exclude=":                      "[10.0.0.1 2001:db8::1 172.17.0.1]",
		"if_exclude=lo,docker0":            "[10.0.0.1 2001:db8::1]",
		"if_include=eth0,docker0,10.0.0.1": "[10.0.0.1 2001:db8::1 172.17.0.1]",
		"if_include=docker0,10.0.0.1":      "[172.17.0.1 10.0.0.1]",
		"if_include=10.0.0.0/8":            "[10.0.0.1]",
		"if_include=lo":                    "[]",
		"disable_family=4":                 "[2001:db8::1]",
		"if_include=eth0 if_exclude=::/0":  "[10.0.0.1]",
		"if_include=eth":                   "btl_tcp_if_include leaves no address to listen on; this host has lo 127.0.0.1/8, docker0",
		"if_include=eth1,ib0":              "eth1 10.1.0.1/24 (down), ib0 (no address)",
	} {
		config := must(configure(t, strings.Fields(settings)...))
		if got := fmt.Sprint(config.offer(machine())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestOnlyUnfoundInclusionsAreReported(t *testing.T) {
	config := must(configure(t, "if_include=eth0,eth9,ib0", "if_exclude=127.0.0.1/8,sppp,virbr0"))
	got := config.unfound(machine())
	if len(got) != 1 || !strings.HasPrefix(got[0], `"eth9" in btl_tcp_if_include`) {
		t.Errorf("got %q", got)
	}
}

func TestBadSelectorsAreRefused(t *testing.T) {
	for _, text := range []string{"10.0.0.0/33", "10.0.0", "eth0 eth1"} {
		_, err := configure(t, "if_include="+text)
		wantError(t, err, "btl_tcp_if_include", text, "neither the name of an interface nor a subnet")
	}
}

func TestPlan(t *testing.T) {
	n := &Network{local: machine()}
	for published, want := range map[string]string{
		"127.0.0.1 172.17.0.1 10.0.0.1":          "127.0.0.1",
		"127.0.0.1 172.17.0.1 10.9.0.2 10.0.0.2": "10.0.0.2 10.9.0.2",
	} {
		p := &Peer{}
		for ip := range strings.FieldsSeq(published) {
			p.addrs = append(p.addrs, netip.AddrPortFrom(netip.MustParseAddr(ip), 1))
		}
		attempts, _ := n.plan(p)
		var got []string
		for _, a := range attempts {
			got = append(got, a.addr.Addr().String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("for a peer at %s, tries %v, want %s", published, got, want)
		}
	}
}

func TestAddressesPastTheLimitGoUnusedWithAWarning(t *testing.T) {
	var log strings.Builder
	n := &Network{config: must(configure(t)), log: slog.New(slog.NewTextHandler(&log, nil))}
	offered := slices.Repeat([]netip.Addr{netip.MustParseAddr("192.0.2.1")}, maxAddrs)
	if kept := n.trim(offered[1:]); len(kept) != maxAddrs-1 || log.Len() > 0 {
		t.Errorf("at the limit, %d were kept, with the log %q", len(kept), &log)
	}
	if kept := n.trim(offered); len(kept) != maxAddrs-1 || !strings.Contains(log.String(), "only the first 31 of this host's 32 addresses") {
		t.Errorf("past the limit, %d were kept, with the log %q", len(kept), &log)
	}
}

func FuzzSelector(f *testing.F) {
	for _, text := range []string{"eth0", "10.1.0.0/16", "10.1", "fe80::1%eth0", "::/0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if sel, err := parseSelector(text); err == nil && (sel.text != text || !sel.subnet.IsValid() && strings.Contains(text, "/")) {
			t.Errorf("%q was taken for %+v", text, sel)
		}
	})
}
