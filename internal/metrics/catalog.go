package metrics

import dto "github.com/prometheus/client_model/go"

// The names of the metrics.
const (
	sentFrames      = "ompi_btl_sent_frames_total"
	sentBytes       = "ompi_btl_sent_bytes_total"
	receivedFrames  = "ompi_btl_received_frames_total"
	receivedBytes   = "ompi_btl_received_bytes_total"
	queuedTransfers = "ompi_btl_queued_transfers"
	messages        = "ompi_pml_sent_messages_total"
	messageBytes    = "ompi_pml_sent_bytes_total"
	pendingSends    = "ompi_pml_pending_sends"
	pendingReceives = "ompi_pml_pending_receives"
	unexpected      = "ompi_pml_unexpected_messages"
	peerMessages    = "ompi_pml_monitoring_sent_messages_total"
	peerBytes       = "ompi_pml_monitoring_sent_bytes_total"
	collectives     = "ompi_coll_operations_total"
	accesses        = "ompi_osc_operations_total"
	accessBytes     = "ompi_osc_bytes_total"
	fileAccesses    = "ompi_io_operations_total"
	fileBytes       = "ompi_io_bytes_total"
	waited          = "ompi_wait_seconds_total"
	failures        = "ompi_errors_total"
	selected        = "ompi_component_selected"
	rankInfo        = "ompi_rank_info"
)

// RankUp is the metric that mpirun-go adds.
const RankUp = "ompi_rank_up"

// RankLabel is the label that every metric has besides its own.
const RankLabel = "rank"

// Family describes a metric.
type Family struct {
	Name   string
	kind   dto.MetricType
	Labels []string
	Help   string
}

// Catalog returns all metrics.
func Catalog() []Family {
	const counter, gauge = dto.MetricType_COUNTER, dto.MetricType_GAUGE
	btl, protocol, peer, op := []string{"btl"}, []string{"btl", "protocol"}, []string{"peer"}, []string{"operation"}
	return []Family{
		{sentFrames, counter, btl, "Frames that a transport has taken, those of the protocols included."},
		{sentBytes, counter, btl, "Payload that a transport has taken."},
		{receivedFrames, counter, btl, "Frames that a transport has delivered."},
		{receivedBytes, counter, btl, "Payload that a transport has delivered."},
		{queuedTransfers, gauge, btl, "Transfers that wait for room in a transport."},
		{messages, counter, protocol, "Messages that the rank has started to send."},
		{messageBytes, counter, protocol, "Size of the messages that the rank has started to send."},
		{pendingSends, gauge, nil, "Sends that have not completed."},
		{pendingReceives, gauge, nil, "Receives and probes that have not completed."},
		{unexpected, gauge, nil, "Messages that have arrived and wait for a receive."},
		{peerMessages, counter, peer, "Messages that the rank has started to send to a peer."},
		{peerBytes, counter, peer, "Size of the messages that the rank has started to send to a peer."},
		{collectives, counter, []string{"operation", "component", "algorithm"}, "Collective operations, by who served them and how."},
		{accesses, counter, op, "One-sided operations that the rank has started."},
		{accessBytes, counter, op, "Size of the targets of the rank's one-sided operations."},
		{fileAccesses, counter, op, "Reads and writes of files that the rank has made."},
		{fileBytes, counter, op, "Bytes of the rank's own that those have moved, as they are in the file."},
		{waited, counter, nil, "Time in which the rank has waited with nothing moving."},
		{failures, counter, []string{"class"}, "Errors that calls have returned."},
		{selected, gauge, []string{"framework", "component"}, "1 if a component has been chosen, 0 if it is only usable."},
		{rankInfo, gauge, []string{"host", "pid"}, "Always 1. Its labels say where the rank runs."},
		{RankUp, gauge, nil, "1 if the rank answered mpirun-go in this scrape, else 0."},
	}
}
