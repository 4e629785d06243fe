package pmi

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// parentKey is where MPICH's launchers keep the port of a job that has been spawned.
const parentKey = "PARENT_ROOT_PORT_NAME"

// Program is one part of a job to spawn.
type Program struct {
	Args  []string // with the command first
	Ranks int
	Hints map[string]string
}

// answerGrace is for an answer that the new job has overtaken.
const answerGrace = 2 * time.Second

var errAwaitsSpawn = errors.New("the launcher has not answered a request to spawn, and takes no other meanwhile")

// Spawn asks for a job whose ranks find the port by ParentPort. Slurm answers only when it has
// room, so this returns soon after ctx ends. All calls then fail until the answer has come.
func (c *Client) Spawn(ctx context.Context, programs []Program, port string) error {
	request, err := spawnRequest(programs, port)
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		m, err := c.call(request, "spawn_result")
		if err == nil && m.failed() {
			err = fmt.Errorf("the launcher has refused (rc=%s %s)", m["rc"], m["msg"])
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(answerGrace):
	}
	c.overdue.Add(1)
	go func() {
		<-done
		c.overdue.Add(-1)
	}()
	return context.Cause(ctx)
}

func spawnRequest(programs []Program, port string) (string, error) {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for i, p := range programs {
		add("mcmd=spawn")
		add("nprocs=%d", p.Ranks)
		add("execname=%s", p.Args[0])
		add("totspawns=%d", len(programs))
		add("spawnssofar=%d", i+1)
		add("argcnt=%d", len(p.Args)-1)
		for n, arg := range p.Args[1:] {
			add("arg%d=%s", n+1, arg)
		}
		add("preput_num=1")
		add("preput_key_0=%s", parentKey)
		add("preput_val_0=%s", port)
		add("info_num=%d", len(p.Hints))
		n := 0
		for key, value := range p.Hints {
			add("info_key_%d=%s", n, key)
			add("info_val_%d=%s", n, value)
			n++
		}
		add("endcmd")
	}
	for _, line := range lines {
		// Hydra would take a backslash for an escape, and end the job for an empty value.
		if strings.ContainsAny(line, "\n\\") || strings.HasSuffix(line, "=") && strings.Count(line, "=") == 1 || len(line) >= maxRequest {
			return "", fmt.Errorf("PMI-1 cannot carry %.60q, which is empty, too long, or has a newline or a backslash; mpirun-go could", line)
		}
	}
	return strings.Join(lines, "\n"), nil
}

// ParentPort returns the port of those who have spawned the job, or "".
func (c *Client) ParentPort() (string, error) {
	if !c.spawned {
		return "", nil
	}
	port, _, err := c.getText(parentKey)
	return port, err
}

// Publish gives a name to a port, for the launcher's jobs.
func (c *Client) Publish(service, port string) (refused bool, _ error) {
	// Slurm would let the second win.
	if _, taken, err := c.Lookup(service); taken || err != nil {
		return taken, err
	}
	m, err := c.call("cmd=publish_name service="+wireService(service)+" port="+url.QueryEscape(port), "publish_result")
	return m.failed(), err
}

// Lookup returns the port that has a name.
func (c *Client) Lookup(service string) (port string, found bool, _ error) {
	m, err := c.call("cmd=lookup_name service="+wireService(service), "lookup_result")
	if err != nil || m.failed() || m["port"] == "" {
		return "", false, err
	}
	port, err = url.QueryUnescape(m["port"])
	return port, err == nil, err
}

// Unpublish undoes Publish.
func (c *Client) Unpublish(service string) error {
	_, err := c.call("cmd=unpublish_name service="+wireService(service), "unpublish_result")
	return err
}

// wireService fits any name into what every server takes.
func wireService(service string) string {
	sum := sha256.Sum256([]byte(service))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}
