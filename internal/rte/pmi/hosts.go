package pmi

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

const (
	mappingKey = "PMI_process_mapping"

	// longMappingKey is mpirun-go's key for a mapping that is longer than other clients allow a value to be.
	longMappingKey = "ompi-go.process_mapping"

	// fanIn is the width of the tree up which host names are gathered.
	fanIn = 16

	maxHostName = 255
)

// Nodes returns the node of each rank, with nodes numbered by first appearance. Every rank must
// call it, once: when the launcher does not tell, the ranks exchange host names across fences.
func (c *Client) Nodes() ([]int, error) {
	// All ranks read the same texts, so all fall back together when they are absent or in a form unknown here.
	for _, key := range []string{mappingKey, longMappingKey} {
		text, _, err := c.getText(key)
		if err != nil {
			return nil, err
		}
		if nodes, ok := parseMapping(text, c.size); ok {
			return modex.NumberNodes(nodes), nil
		}
	}
	name, err := os.Hostname()
	if err != nil {
		return nil, fmt.Errorf("cannot tell which node this is: %w", err)
	}
	return c.exchangeHosts(name)
}

// exchangeHosts gathers the names up a tree, with a fence for each level, and all read the list of its root.
// If each rank asked for every other's, the launcher's work would grow with the square of the job.
func (c *Client) exchangeHosts(name string) ([]int, error) {
	names, span := []string{name}, 1
	for ; ; span *= fanIn {
		if c.rank%span == 0 {
			if err := c.putHosts(span, names); err != nil {
				return nil, err
			}
		}
		if err := c.Fence(); err != nil {
			return nil, err
		}
		if span >= c.size {
			break
		}
		for child := c.rank + span; c.rank%(span*fanIn) == 0 && child < min(c.rank+span*fanIn, c.size); child += span {
			more, err := c.getHosts(child, span)
			if err != nil {
				return nil, err
			}
			names = append(names, more...)
		}
	}
	names, err := c.getHosts(0, span)
	return modex.NumberNodes(names), err
}

// hostsKey names the list of so many ranks' hosts.
func hostsKey(first, span int) string { return fmt.Sprintf("pmi.hosts.%d.%d", first, span) }

// putHosts compresses the list, which leaves a few bytes for each host.
func (c *Client) putHosts(span int, names []string) error {
	level := flate.BestCompression
	if len(names) == 1 {
		level = flate.NoCompression
	}
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, level) // Neither the level nor a buffer can fail.
	_, _ = io.WriteString(w, strings.Join(names, "\x00"))
	_ = w.Close()
	return c.Put(hostsKey(c.rank, span), packed.Bytes())
}

func (c *Client) getHosts(first, span int) ([]string, error) {
	packed, found, err := c.Get(hostsKey(first, span))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("rank %d did not publish its host name", first)
	}
	count := min(span, c.size-first)
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), int64(count)*(maxHostName+1)))
	if names := strings.Split(string(text), "\x00"); err == nil && len(names) == count {
		return names, nil
	}
	return nil, fmt.Errorf("the launcher damaged the host names that rank %d published", first)
}
