package pmix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// parentVariable holds the port of those who have spawned the job.
const parentVariable = "OMPI_GO_PMIX_PARENT"

// Program is one part of a job to spawn.
type Program struct {
	Args  []string // with the command first
	Ranks int
	Hints map[string]string
}

// placementKeys has PMIx's keys for the hints that the server acts on.
var placementKeys = map[string]string{"host": "pmix.host", "hostfile": "pmix.hostfile"}

// Spawn asks for a job whose ranks find the port by ParentPort. It returns when ctx ends,
// or before if the job cannot start or has ended, so that nobody waits for it in vain.
func (c *Client) Spawn(ctx context.Context, programs []Program, port string) error {
	body := request(cmdSpawn).infos().field(1).length(len(programs)).field(len(programs))
	env := append(slices.DeleteFunc(os.Environ(), staysBehind), parentVariable+"="+port)
	for _, p := range programs {
		var err error
		if body, err = body.program(p, env); err != nil {
			return err
		}
	}
	// The news of the job's end may overtake the reply that has its name.
	ends := c.events.watchJobs()
	defer c.events.unwatchJobs(ends)
	d, err := c.conn.call(body, ctx.Done())
	switch {
	case errors.Is(err, errGaveUp):
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("the launcher has not started the job: %w", err)
	}
	job := string(d.field(1).text())
	if d.err != nil {
		return unreadable(d.err)
	}
	for !c.events.hasEnded(ends, job) {
		select {
		case <-ends.changed:
		case <-ctx.Done():
			return nil
		case <-c.conn.ended:
			return c.conn.err
		}
	}
	return fmt.Errorf("the job %s has ended without connecting; is it an MPI program on ompi-go?", job)
}

// staysBehind is false for what makes the children run as their parent does: its parameters
// and its library. Open MPI 5 would give them neither. The rest comes from the launcher.
func staysBehind(entry string) bool {
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	}
	return !hasPrefix("OMPI_MCA_", "LD_PRELOAD=", "LD_LIBRARY_PATH=") || hasPrefix("OMPI_MCA_orte_", "OMPI_MCA_ess")
}

// program writes a pmix_app_t.
func (e encoder) program(p Program, env []string) (encoder, error) {
	if strings.ContainsRune(strings.Join(slices.AppendSeq(slices.Clone(p.Args), maps.Values(p.Hints)), ""), 0) {
		return nil, errors.New("an argument or a hint has a zero byte")
	}
	dir, err := filepath.Abs(p.Hints["wdir"])
	if err != nil {
		return nil, fmt.Errorf("there is no working folder: %w", err)
	}
	var infos list
	for hint, key := range placementKeys {
		if p.Hints[hint] != "" {
			infos = append(infos, pair{key, textValue(p.Hints[hint])})
		}
	}
	return e.text(p.Args[0]).texts(p.Args).texts(env).text(dir).signed(p.Ranks).length(len(infos)).infoItems(infos), nil
}

// ParentPort returns the port of those who have spawned the job, or "".
func (c *Client) ParentPort() (string, error) { return c.parent, nil }
