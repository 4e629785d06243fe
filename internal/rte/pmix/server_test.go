package pmix

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"testing"
)

// The tests in this package have a server that follows a script. Real ones are in internal/testing/e2e/cluster.

var testSelf = proc{"job", 1}

func number(kind dataType, n uint32) encoder { return encoder(nil).unsigned(uint32(kind)).unsigned(n) }

// raw writes a pair whose type and value are encoded already.
func (e encoder) raw(key string, typed encoder) encoder {
	return append(e.field(1).text(key), typed...)
}

func (e encoder) rankData(rank uint32, pairs encoder) encoder {
	return e.pair(pair{"pmix.pblob", value{kind: typeBytes, data: append(encoder(nil).field(1).unsigned(rank), pairs...)}})
}

func onHost(name string) encoder { return encoder(nil).pair(pair{"pmix.hname", textValue(name)}) }

func jobOfSize(size uint32) encoder {
	return encoder(nil).field(1).text(testSelf.namespace).raw("pmix.job.size", number(typeUint32, size))
}

func threeRanks() encoder {
	return jobOfSize(3).rankData(2, onHost("b")).rankData(0, onHost("b")).rankData(1, onHost("a"))
}

func reply(s status) encoder { return encoder(nil).field(1).signed(int(s)) }

// values is the reply to a get.
func values(rank uint32, pairs encoder) encoder {
	return reply(statusOK).field(1).bytes(append(encoder(nil).field(1).proc(proc{testSelf.namespace, rank}), pairs...))
}

func event(code status, affected proc) encoder {
	return request(12).field(1).signed(int(code)).field(1).proc(proc{"daemon", 0}).
		field(1).length(1).field(1).text("pmix.evproc").unsigned(0).unsigned(uint32(typeProc)).proc(affected)
}

type server struct {
	*conn
	t testing.TB
}

// accept reads the handshake.
func (s server) accept(answer status) {
	var header [headerSize]byte
	_, _ = io.ReadFull(s.socket, header[:])
	body := make([]byte, binary.NativeEndian.Uint32(header[8:]))
	_, _ = io.ReadFull(s.socket, body)
	_ = binary.Write(s.socket, binary.BigEndian, []status{answer, 7})
}

// expect reads a request, and returns its tag and its fields after the command.
func (s server) expect(c command) (uint32, []byte) {
	tag, body, err := readFrame(s.socket)
	rest, ok := bytes.CutPrefix(body, request(c))
	if !ok {
		s.t.Errorf("got the request %q, %v; want command %d", body, err, c)
	}
	return tag, rest
}

func (s server) write(tag uint32, body encoder) { _, _ = s.socket.Write(s.frame(tag, body)) }

func (s server) answer(c command, body encoder) []byte {
	tag, rest := s.expect(c)
	s.write(tag, body)
	return rest
}

// greet tells of the rounds of programs that have run before in the same job.
func (s server) greet(rank int, description encoder, earlierRounds int64) {
	s.accept(statusOK)
	s.answer(cmdJobData, description)
	s.answer(cmdGet, values(uint32(rank), encoder(nil).pair(pair{roundKey, value{kind: typeInt, number: earlierRounds}})))
	s.answer(cmdRegisterEvents, reply(statusOK))
}

// dialAs runs a script, whose end the test waits for.
func dialAs(t *testing.T, rank int, script func(server)) (*Client, error) {
	ours, theirs := net.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		script(server{newConn(theirs, 0), t})
	}()
	t.Cleanup(func() {
		_ = ours.Close()
		<-done
	})
	return join(t.Context(), ours, proc{testSelf.namespace, uint32(rank)})
}

// joined returns rank 1 of threeRanks.
func joined(t *testing.T, script func(server)) *Client {
	t.Helper()
	c, err := dialAs(t, 1, func(s server) {
		s.greet(1, threeRanks(), 0)
		script(s)
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wantError wants no error if it is given no text.
func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if (err == nil) != (len(texts) == 0) {
		t.Fatalf("got the error %v, want %q", err, texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error %q lacks %q", err, text)
		}
	}
}
