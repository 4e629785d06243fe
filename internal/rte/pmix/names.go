package pmix

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
)

// serviceKey fits any name into a key. Its prefix keeps out the ports of Open MPI's programs, which ours cannot use.
func serviceKey(service string) string {
	return fmt.Sprintf("ompi-go-service.%x", sha256.Sum256([]byte(service)))
}

func nameRequest(c command) encoder { return request(c).field(1).unsigned(uint32(os.Geteuid())) }

func keyRequest(c command, service string) encoder {
	return nameRequest(c).field(1).length(1).field(1).text(serviceKey(service)).infos()
}

// Publish gives a name to a port, for the launcher's jobs. Like Lookup, Unpublish and Spawn, it returns
// errors.ErrUnsupported under Slurm.
func (c *Client) Publish(service, port string) (refused bool, _ error) {
	// Open MPI's launchers take a name twice, and then answer with the first.
	if _, taken, err := c.Lookup(service); taken || err != nil {
		return taken, err
	}
	const whileThisProcessLives = 2
	_, err := c.conn.call(nameRequest(cmdPublish).infos(
		pair{serviceKey(service), textValue(port)},
		pair{"pmix.persist", value{kind: typePersistence, number: whileThisProcessLives}},
	), nil)
	if errors.Is(err, statusDuplicateKey) {
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("the launcher's name service: %w", err)
	}
	first, _, err := c.Lookup(service)
	if err == nil && first != port { // Another process was quicker.
		return true, c.Unpublish(service)
	}
	return false, err
}

// Lookup returns the port that has a name.
func (c *Client) Lookup(service string) (port string, found bool, _ error) {
	d, err := c.conn.call(keyRequest(cmdLookup, service), nil)
	if err != nil {
		return "", false, nameError(err)
	}
	return readPort(d)
}

func readPort(d *decoder) (port string, found bool, _ error) {
	n := d.field(1).length()
	if n == 0 && d.err == nil {
		return "", false, nil
	}
	d.field(n).proc() // the publisher
	first := d.named(string(d.text()))
	if first.kind != typeString {
		d.fail(fmt.Errorf("the port is of type %d, and no string", first.kind))
	}
	if d.err != nil {
		return "", false, nameError(unreadable(d.err))
	}
	return string(first.data), true, nil
}

// Unpublish undoes Publish.
func (c *Client) Unpublish(service string) error {
	_, err := c.conn.call(keyRequest(cmdUnpublish, service), nil)
	return nameError(err)
}

func nameError(err error) error {
	if err == nil || errors.Is(err, statusNotFound) {
		return nil
	}
	return fmt.Errorf("the launcher's name service: %w", err)
}
