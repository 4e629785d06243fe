package core

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"
)

// A message between two leaders is a mark, whose last byte is the protocol's version, a 32-bit length, and that many bytes.
const (
	leaderMark       = "ompi-go\x01"
	maxLeaderMessage = 1 << 30
)

// Exchange sends a message on a stream, and reads no more than the other end's. The end
// of ctx interrupts it if the stream has deadlines, as a net.Conn does.
func Exchange(ctx context.Context, stream io.ReadWriter, own []byte) (other []byte, err error) {
	talk := func() error {
		written := make(chan error, 1) // neither end may wait for room before it reads
		go func() {
			_, err := stream.Write(append(binary.BigEndian.AppendUint32([]byte(leaderMark), uint32(len(own))), own...))
			written <- err
		}()
		if other, err = readMessage(stream); err != nil {
			return err
		}
		return <-written
	}
	if conn, ok := stream.(interface{ SetDeadline(time.Time) error }); ok {
		err = interruptibly(ctx, conn, talk)
	} else if err = ctx.Err(); err == nil {
		err = talk()
	}
	return other, err
}

func readMessage(r io.Reader) ([]byte, error) {
	head := make([]byte, len(leaderMark)+4)
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, fmt.Errorf("the other side has ended, or has given up (%w)", err)
	}
	length := binary.BigEndian.Uint32(head[len(leaderMark):])
	if !bytes.HasPrefix(head, []byte(leaderMark)) || length > maxLeaderMessage {
		return nil, errors.New("the other side is not in the same call, or runs another version of ompi-go")
	}
	message, err := io.ReadAll(io.LimitReader(r, int64(length)))
	if len(message) < int(length) {
		return nil, fmt.Errorf("the other side has ended, or has given up (%w)", cmp.Or(err, io.ErrUnexpectedEOF))
	}
	return message, nil
}
