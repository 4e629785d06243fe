// Package protocol is all that passes between a rank and a plugin: go-plugin's
// handshake, a few gRPC calls with JSON bodies, three descriptors, and for a BTL
// two rings.
//
// Plugins outlive releases, so version 1 never changes. A field may be added if
// its absence means what was meant before, since each side skips those that it does
// not know. Anything else, even a new kind of frame, takes a new version beside this
// one. The public structs in the messages go by their fields' names and their
// constants' numbers, which are promised anyway.
package protocol

import (
	"log/slog"
	"time"

	goplugin "github.com/hashicorp/go-plugin"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/params"
)

// Version is that of the protocol.
const Version = 1

// Handshake returns what both sides give go-plugin.
func Handshake() goplugin.HandshakeConfig {
	return goplugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "OMPI_GO_PLUGIN", MagicCookieValue: "component"}
}

// The descriptors that a plugin inherits. Only a BTL gets the last two.
const (
	LifelineFD = 3 + iota // a pipe that ends when the rank does
	RingsFD               // RingsSize bytes to map
	BellFD                // a socket: a byte wakes the other side
)

// The calls, in the order of a component's life.
const (
	// Configure makes the component afresh with the given settings. It is repeated
	// as long as the answer declares a parameter for which the user has a value.
	Configure Method[[]Setting, Description] = "Configure"

	Open Method[Session, Opened] = "Open"

	// Meet gives a BTL what each rank has published, or nil.
	Meet Method[[][]byte, None] = "Meet"

	Start Method[None, None] = "Start"

	// Reach asks a BTL for its limits towards a peer. It declines if it has no way there.
	Reach Method[int, btl.Limits] = "Reach"

	Plan Method[Question, Answer] = "Plan"

	// Ping returns once the component is between two calls.
	Ping Method[None, None] = "Ping"

	Close Method[Closing, None] = "Close"
)

// None is the empty message.
type None struct{}

// Setting is a value that is not the default. It is bytes because a path need not be UTF-8.
type Setting struct {
	Name  string
	Value []byte
}

// Description is what a component's factory has declared and said.
type Description struct {
	Framework  string
	Info       framework.Info
	Parameters []Parameter // without the priority
	Rejections []Remark
	Warnings   []Remark
}

// Parameter is one declaration of a factory's. Its names are in full.
type Parameter struct {
	Name            string
	Synonyms        []string
	Type            string // int, size, bool, auto_bool, duration, list, enum or verbosity; any other passes as a string
	Choices         []params.Choice
	Lowest, Highest int
	Level           int
	Help            string
	Uniform         bool
	Default         string
}

// Remark is an error or a warning about a parameter, by its full name, or about none.
type Remark struct {
	Name, Text string
}

// Session is what a plugin learns of its rank.
type Session struct {
	Job      proc.Job
	Rank     int
	Hosts    []int // of every rank
	Cut      node.Cut
	Named    bool
	LogLevel slog.Level
}

// Opened is what an open component tells.
type Opened struct {
	Note    string
	Address []byte            // of a BTL
	Uniform map[string]string // of a coll component
}

// Question asks a coll component for a plan.
type Question struct {
	Freed  []uint64 // modules that are no longer needed
	Module uint64
	Comm   *Comm // in the first question to a module
	Call   coll.Call
}

// Comm describes a communicator.
type Comm struct {
	Rank, RemoteSize int
	Context          uint64
	Info             map[string]string
	Processes, Nodes []int // by rank
	NUMA             []int // by rank; 0 for those on other nodes
	Subgroups        []coll.Subgroup
}

// Answer is a plan.
type Answer struct {
	Algorithm string
	Schedule  coll.Schedule
}

// Closing ends a component.
type Closing struct {
	Abandoned bool
	Linger    time.Duration // how long frames may wait for room in the BTL
}
