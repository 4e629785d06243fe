// Package peernet makes TCP connections between the processes of a process
// table, and between nobody else. A rank here is an index into that table.
//
// A rank calls [Listen], publishes [Network.Address] through the launcher, and
// calls [Network.Serve] once it can look up what others published. The address
// holds the public half of a key that the rank makes anew at each Init, and where
// it listens. [Network.Dial] tries those addresses until the holder of the key answers.
//
// Ranks of one machine always meet on loopback, and a job on one host listens
// nowhere else until it meets a job on another. Such jobs find each other through a [Port].
package peernet

import (
	"fmt"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/params"
)

// Config is what the user has said about the network. Get one from [Declare].
type Config struct {
	// Prepare, if set, sees each socket before it listens or connects.
	Prepare func(fd int) error

	// ConnectTimeout bounds the wait for a route, and for a caller's first words.
	// AnswerTimeout bounds the wait for a process whose machine has answered.
	ConnectTimeout, AnswerTimeout time.Duration

	prefix           string // of the parameters' names
	tls              tlsMode
	peerTimeout      time.Duration
	include, exclude []selector
	warnUnfound      bool
	ports4, ports6   portRange
	disabledFamily   int
}

type portRange struct{ first, count int }

// anyPort is Open MPI's default range, and leaves the choice to the kernel.
var anyPort = portRange{first: 1024, count: 64511}

// Declare declares the parameters of a Config. The prefix is that of the
// scope's names, such as "btl_tcp", for use in messages.
func Declare(s *params.Scope, prefix string) Config {
	tls := declareTLS(s)
	c := DeclarePlain(s, prefix)
	c.tls = tls
	return c
}

// DeclarePlain is Declare without the parameter tls, for connections that carry none of the program's data.
func DeclarePlain(s *params.Scope, prefix string) Config {
	return Config{
		prefix: prefix,
		include: declareSelectors(s, "if_include",
			"Interfaces that other hosts may connect to, best first, as names or subnets such as eth0,10.1.0.0/16; empty means all"),
		exclude: declareSelectors(s, "if_exclude", "Interfaces that other hosts may not connect to, as names or subnets"),
		warnUnfound: s.Bool("warn_all_unfound_interfaces", true,
			"Warn of each entry of if_include that matches nothing on a host", params.Level(3)),
		ports4: declarePorts(s, "4"),
		ports6: declarePorts(s, "6"),
		disabledFamily: s.Enum("disable_family", 0,
			[]params.Choice{{Value: 0, Name: "none"}, {Value: 4, Name: "ipv4"}, {Value: 6, Name: "ipv6"}},
			"Version of IP that is not to be used", params.Level(2)),
		peerTimeout: declarePeerTimeout(s),
		ConnectTimeout: s.Duration("connect_timeout", 30*time.Second,
			"How long an address may take to accept a connection, and a caller to say who it is",
			params.Level(3), params.Range(int(time.Millisecond), math.MaxInt)),
		AnswerTimeout: s.Duration("answer_timeout", time.Hour,
			"How long a peer whose machine has accepted a connection may take to answer; it may be stopped in a debugger",
			params.Level(3), params.Range(int(time.Millisecond), math.MaxInt)),
	}
}

func declarePorts(s *params.Scope, version string) portRange {
	first := s.Int("port_min_v"+version, anyPort.first, "Lowest IPv"+version+" port to listen on",
		params.Level(2), params.Range(1, math.MaxUint16))
	count := s.Int("port_range_v"+version, anyPort.count, "Number of IPv"+version+" ports to choose from; each rank of a host needs one",
		params.Level(2), params.Range(1, math.MaxUint16))
	return portRange{first, min(count, math.MaxUint16+1-first)}
}

// selector is an entry of if_include or if_exclude.
type selector struct {
	text   string
	subnet netip.Prefix // not valid if text is the name of an interface
}

func declareSelectors(s *params.Scope, name, help string) (selectors []selector) {
	for _, text := range s.List(name, nil, help, params.Level(1)) {
		sel, err := parseSelector(text)
		s.Reject(name, err)
		selectors = append(selectors, sel)
	}
	return selectors
}

func parseSelector(text string) (selector, error) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return selector{text, netip.PrefixFrom(ip, ip.BitLen())}, nil
	}
	if subnet, err := netip.ParsePrefix(text); err == nil {
		return selector{text, subnet}, nil
	}
	if strings.ContainsAny(text, "/ \t") || strings.Trim(text, "0123456789.") == "" {
		return selector{}, fmt.Errorf("%q is neither the name of an interface nor a subnet such as 10.1.0.0/16", text)
	}
	return selector{text: text}, nil
}

func (s selector) matches(a localAddress) bool {
	return s.text == a.device || s.subnet.Contains(a.subnet.Addr())
}
