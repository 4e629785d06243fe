package pmi

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
)

// A value travels as the text "LENGTH:BASE64", which is never empty and has no space or backslash
// for a server to trip on. Text too long for one request continues under KEY+1, KEY+2 and so on.
const (
	maxRequest  = 1024 // Slurm's limit, newline included
	maxKey      = 63
	maxPlainKey = 52 // leaves room for "+" and a chunk's number
	minValue    = 32 // holds any "LENGTH:"
)

// Put publishes a value of any bytes and any length. Other ranks see it after the next Fence.
// A key can be put only once in a job.
func (c *Client) Put(key string, value []byte) error {
	if _, again := c.own.LoadOrStore(key, bytes.Clone(value)); again {
		return fmt.Errorf("PMI key %q was already put", key)
	}
	text := strconv.Itoa(len(value)) + ":" + base64.RawURLEncoding.EncodeToString(value)
	for chunk := 0; text != ""; chunk++ {
		n := min(len(text), c.maxValue)
		if _, err := c.must(c.putRequest(wireKey(key, chunk), text[:n]), "put_result"); err != nil {
			return err
		}
		text = text[n:]
	}
	return nil
}

func (c *Client) putRequest(key, value string) string {
	return "cmd=put kvsname=" + c.store + " key=" + key + " value=" + value
}

// Get returns what this rank put under key, or another rank did before the last Fence.
// It does not wait for a missing key.
func (c *Client) Get(key string) (value []byte, found bool, err error) {
	if own, ok := c.own.Load(key); ok {
		value, _ = own.([]byte)
		return bytes.Clone(value), true, nil
	}
	first, found, err := c.getText(wireKey(key, 0))
	if !found {
		return nil, false, err
	}
	head, rest, _ := strings.Cut(first, ":")
	length, err := strconv.ParseUint(head, 10, 40)
	if err != nil {
		return nil, false, fmt.Errorf("PMI key %q holds %.40q, which ompi-go did not put", key, first)
	}
	text := []byte(rest) // It grows by what arrives, never by what the length claims.
	for chunk := 1; len(text) < base64.RawURLEncoding.EncodedLen(int(length)); chunk++ {
		more, _, err := c.getText(wireKey(key, chunk))
		if err != nil {
			return nil, false, err
		}
		if more == "" {
			return nil, false, fmt.Errorf("the launcher lost part %d of PMI key %q", chunk, key)
		}
		text = append(text, more...)
	}
	value, err = base64.RawURLEncoding.AppendDecode(nil, text)
	if err != nil || len(value) != int(length) {
		return nil, false, fmt.Errorf("the launcher damaged the value of PMI key %q", key)
	}
	return value, true, nil
}

func (c *Client) getText(key string) (text string, found bool, err error) {
	m, err := c.call("cmd=get kvsname="+c.store+" key="+key, "get_result")
	if err != nil || m.failed() {
		return "", false, err
	}
	return m["value"], true, nil
}

// wireKey names one chunk of a key's value. A key that some server would cut or misread is hashed.
func wireKey(key string, chunk int) string {
	odd := func(r rune) bool { return r <= ' ' || r >= '~' || strings.ContainsRune(`\=+;`, r) }
	if key == "" || len(key) > maxPlainKey || strings.ContainsFunc(key, odd) {
		sum := sha256.Sum256([]byte(key))
		key = "~" + base64.RawURLEncoding.EncodeToString(sum[:])
	}
	if chunk > 0 {
		key += "+" + strconv.Itoa(chunk)
	}
	return key
}
