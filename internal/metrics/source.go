package metrics

import (
	"os"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/base/routing"
)

// Source is where one rank's counters lie. They can still be read after its end.
type Source struct {
	Rank        int
	Host        string
	Engine      *progress.Engine
	Waits       *progress.Observer
	Router      *routing.Router
	PML         pml.Module
	PMLs        []*registry.Entry[pml.Component]
	Collectives *collective.Runtime
	Accesses    *onesided.Counts
	Files       *fileio.Counts
	Errors      *Errors
	Statuses    func() []registry.Status

	// Closed says that the components are closed, so that there are no queues. It needs the lock.
	Closed bool
}

// Families returns the present values.
func (s *Source) Families() []*dto.MetricFamily { return families(s.Rank, s.read()) }

type reading []sample

func (r *reading) add(name string, value uint64, labels ...string) {
	*r = append(*r, sample{name, labels, float64(value)})
}

// read takes the lock, so the samples are those of one moment.
func (s *Source) read() []sample {
	s.Engine.Lock()
	defer s.Engine.Unlock()
	r := reading{{Name: waited, Value: s.Waits.Waited().Seconds()}}
	r.add(rankInfo, 1, strings.ToValidUTF8(s.Host, "?"), strconv.Itoa(os.Getpid()))
	for name, traffic := range s.Router.Traffic() {
		r.add(sentFrames, traffic.FramesSent, name)
		r.add(sentBytes, traffic.BytesSent, name)
		r.add(receivedFrames, traffic.FramesReceived, name)
		r.add(receivedBytes, traffic.BytesReceived, name)
		r.add(queuedTransfers, uint64(traffic.Queued), name)
	}
	s.readQueues(&r)
	s.readProtocols(&r)
	s.readPeers(&r)
	for method, calls := range s.Collectives.Calls {
		r.add(collectives, calls, method.Op.String(), method.Component, strings.ToValidUTF8(method.Algorithm, "?"))
	}
	s.readAccesses(&r)
	for operation, count := range map[string]*fileio.Count{"read": &s.Files.Read, "write": &s.Files.Write} {
		r.add(fileAccesses, count.Calls.Load(), operation)
		r.add(fileBytes, count.Bytes.Load(), operation)
	}
	for class, count := range s.Errors.All {
		r.add(failures, count, strings.ReplaceAll(class.Error(), " ", "_"))
	}
	for _, status := range s.Statuses() {
		if status.Open {
			r.add(selected, oneIf(status.Taken), status.Framework, status.Name)
		}
	}
	return r
}

func oneIf(yes bool) uint64 {
	if yes {
		return 1
	}
	return 0
}

func (s *Source) readQueues(r *reading) {
	var sends, receives, unmatched uint64
	if !s.Closed {
		for request := range s.PML.Pending() {
			sends += oneIf(request.Sending)
			receives += oneIf(!request.Sending)
		}
		for range s.PML.Unmatched() {
			unmatched++
		}
	}
	r.add(pendingSends, sends)
	r.add(pendingReceives, receives)
	r.add(unexpected, unmatched)
}

// sums adds up counts that have the same labels.
type sums[K comparable] map[K]pml.Count

func (m sums[K]) add(key K, count pml.Count) {
	sum := m[key]
	sum.Messages += count.Messages
	sum.Bytes += count.Bytes
	m[key] = sum
}

func (s *Source) readProtocols(r *reading) {
	type way struct{ btl, protocol string }
	sent := sums[way]{}
	for _, e := range s.PMLs {
		if counter, ok := e.Component.(pml.ProtocolCounter); ok && e.Taken {
			for protocol, count := range counter.SentByProtocol() {
				if name, _ := s.Router.Choice(count.Peer); name != "" {
					sent.add(way{name, protocol}, count)
				}
			}
		}
	}
	for way, sum := range sent {
		r.add(messages, sum.Messages, way.btl, way.protocol)
		r.add(messageBytes, sum.Bytes, way.btl, way.protocol)
	}
}

// readPeers asks only the outermost counter, since the others see the same messages.
func (s *Source) readPeers(r *reading) {
	for _, e := range s.PMLs {
		if counter, ok := e.Component.(pml.PeerCounter); ok && e.Taken {
			for count := range counter.SentByPeer() {
				r.add(peerMessages, count.Messages, strconv.Itoa(count.Peer))
				r.add(peerBytes, count.Bytes, strconv.Itoa(count.Peer))
			}
			return
		}
	}
}

func (s *Source) readAccesses(r *reading) {
	c := s.Accesses
	for operation, count := range map[string]onesided.Count{
		"put": c.Put, "get": c.Get, "accumulate": c.Accumulate,
		"get_accumulate": c.GetAccumulate, "fetch_and_op": c.FetchAndOp, "compare_and_swap": c.CompareAndSwap,
	} {
		r.add(accesses, count.Calls, operation)
		r.add(accessBytes, count.Bytes, operation)
	}
}
