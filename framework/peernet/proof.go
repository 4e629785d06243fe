package peernet

import (
	"bytes"
	"context"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/framework/proc"
)

// The proof is a handshake of three messages:
//
//	hello    magic, the caller's job and rank, whether it asks for TLS, a nonce, and a cookie
//	answer   magic, a status, whether either asks for TLS, a nonce, the listener's TLS key, and its proof
//	confirm  the caller's TLS key, and its proof
//
// The cookie is a MAC under the listener's public key. It proves nothing, but
// turns away those who have not seen the job's addresses before they cost a
// question to the launcher. A proof is a MAC of all that went before, under the
// Diffie-Hellman secret of the two published keys, so nobody between the ends can
// strike out a request for TLS. A caller that has tried several routes confirms on only one.
const (
	magic       = "ompi-go\x03"
	nonceSize   = 16
	macSize     = sha256.Size
	jobSize     = 8
	nameSize    = jobSize + 4
	helloSize   = len(magic) + nameSize + 1 + nonceSize + macSize
	answerSize  = len(magic) + 2 + nonceSize + ed25519.PublicKeySize + macSize
	confirmSize = ed25519.PublicKeySize + macSize
)

// The statuses of an answer.
const (
	statusOK byte = iota
	statusWrongPeer
	statusUnknownCaller
)

var (
	errForeign  = errors.New("the other end is no ompi-go process of this version")
	errWrongKey = errors.New("the other end failed to prove that it belongs to this job")
)

func mac(key []byte, purpose string, parts ...[]byte) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(purpose))
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

func nonce() []byte {
	b := make([]byte, nonceSize)
	_, _ = rand.Read(b) // never fails
	return b
}

func (n *Network) sharedSecret(p *Peer) ([]byte, error) {
	key, err := ecdh.X25519().NewPublicKey(p.key)
	if err != nil {
		return nil, err
	}
	return n.secret.ECDH(key)
}

// readMessage reads the magic apart, so that a foreign protocol is known at once.
func readMessage(conn net.Conn, size int) (body, sum []byte, err error) {
	b := make([]byte, size)
	got, err := io.ReadAtLeast(conn, b, len(magic))
	if err != nil {
		return nil, nil, err
	}
	if !bytes.HasPrefix(b, []byte(magic)) {
		return nil, nil, errForeign
	}
	_, err = io.ReadFull(conn, b[got:])
	return b[: size-macSize : size-macSize], b[size-macSize:], err
}

// challenge has the listener prove that it is p. It returns the confirm message,
// and the listener's TLS key if the connection is to be encrypted.
func (n *Network) challenge(conn net.Conn, p *Peer) (confirm []byte, tlsKey ed25519.PublicKey, err error) {
	secret, err := n.sharedSecret(p)
	if err != nil {
		return nil, nil, err
	}
	asks := n.config.tls.asks(conn)
	hello := slices.Concat([]byte(magic), encodeName(n.procs.Name(n.self.rank)), flag(asks), nonce())
	if _, err := conn.Write(slices.Concat(hello, mac(p.key, "knock", hello))); err != nil {
		return nil, nil, err
	}
	answer, proof, err := readMessage(conn, answerSize)
	switch {
	case err != nil:
		return nil, nil, err
	case answer[len(magic)] == statusWrongPeer:
		return nil, nil, errors.New("another ompi-go process answered")
	case answer[len(magic)] == statusUnknownCaller:
		return nil, nil, fmt.Errorf("it could not look up the key of rank %d", n.self.rank)
	case !hmac.Equal(proof, mac(secret, "answer", hello, answer)):
		return nil, nil, errWrongKey
	}
	if asks || answer[len(magic)+1] != 0 {
		tlsKey = answer[len(answer)-ed25519.PublicKeySize:]
	}
	if confirm, err = n.appendTLSKey(nil, tlsKey != nil); err != nil {
		return nil, nil, err
	}
	return append(confirm, mac(secret, "confirm", hello, answer, confirm)...), tlsKey, nil
}

// admit proves this rank to a caller, and has the caller prove which rank it is.
// It returns that rank, and its TLS key if the connection is to be encrypted.
func (n *Network) admit(ctx context.Context, conn net.Conn, lookup Lookup) (*Peer, ed25519.PublicKey, error) {
	if err := conn.SetDeadline(time.Now().Add(n.config.ConnectTimeout)); err != nil {
		return nil, nil, err
	}
	hello, cookie, err := readMessage(conn, helloSize)
	if err != nil {
		return nil, nil, err
	}
	if !hmac.Equal(cookie, mac(n.self.key, "knock", hello)) {
		return nil, nil, reject(conn, statusWrongPeer, errors.New("it wanted another process"))
	}
	name := decodeName(hello[len(magic):])
	rank, known := n.procs.Peer(name)
	if !known {
		return nil, nil, reject(conn, statusUnknownCaller, fmt.Errorf("rank %d of job %x is not in the process table", name.Rank, name.Job))
	}
	if err := conn.SetDeadline(time.Now().Add(n.config.AnswerTimeout)); err != nil {
		return nil, nil, err
	}
	p, err := lookup(ctx, rank)
	if err != nil {
		return nil, nil, reject(conn, statusUnknownCaller, err)
	}
	tlsKey, err := n.answer(conn, p, hello)
	if err != nil {
		return nil, nil, err
	}
	return p, tlsKey, conn.SetDeadline(time.Time{})
}

// answer is the listener's side of the proof, once it knows whom the caller claims to be.
func (n *Network) answer(conn net.Conn, p *Peer, hello []byte) (ed25519.PublicKey, error) {
	secret, err := n.sharedSecret(p)
	if err != nil {
		return nil, reject(conn, statusUnknownCaller, err)
	}
	encrypted := hello[len(magic)+nameSize] != 0 || n.config.tls.asks(conn)
	answer, err := n.appendTLSKey(slices.Concat([]byte(magic), []byte{statusOK}, flag(encrypted), nonce()), encrypted)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Write(slices.Concat(answer, mac(secret, "answer", hello, answer))); err != nil {
		return nil, err
	}
	confirm := make([]byte, confirmSize)
	if _, err := io.ReadFull(conn, confirm); err != nil {
		return nil, err
	}
	tlsKey, proof := confirm[:ed25519.PublicKeySize], confirm[ed25519.PublicKeySize:]
	switch {
	case !hmac.Equal(proof, mac(secret, "confirm", hello, answer, tlsKey)):
		return nil, errWrongKey
	case !encrypted:
		return nil, nil
	}
	return tlsKey, nil
}

func encodeName(name proc.Name) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, uint64(name.Job)), uint32(name.Rank))
}

func decodeName(b []byte) proc.Name {
	return proc.Name{Job: proc.Job(binary.LittleEndian.Uint64(b)), Rank: int(binary.LittleEndian.Uint32(b[jobSize:]))}
}

func flag(on bool) []byte {
	if on {
		return []byte{1}
	}
	return []byte{0}
}

func reject(conn net.Conn, status byte, cause error) error {
	answer := make([]byte, answerSize)
	answer[copy(answer, magic)] = status
	_, _ = conn.Write(answer) // a courtesy: the connection is dropped either way
	return cause
}

// Within runs an exchange on conn, which it closes if ctx ends first or the exchange fails.
func Within(ctx context.Context, conn io.Closer, exchange func() error) error {
	closed := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = conn.Close()
		close(closed)
	})
	err := exchange()
	if !stop() {
		<-closed
		return context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
	}
	return err
}
