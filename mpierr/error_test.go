package mpierr

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestErrorMatchesClassAndCause(t *testing.T) {
	err := In("Recv", New(ProcFailed, "rank 3 hung up: %w", io.EOF))
	if !errors.Is(err, ProcFailed) || !errors.Is(err, io.EOF) || errors.Is(err, Truncate) {
		t.Errorf("%v matches the wrong targets", err)
	}
}

func TestMessages(t *testing.T) {
	tag := New(Tag, "tag -7 is negative")
	for want, err := range map[string]error{
		"invalid tag: tag -7 is negative":               tag,
		"Send: invalid tag: tag -7 is negative":         In("Send", In("inner", tag)),
		"Send: step 2: invalid tag: tag -7 is negative": In("Send", fmt.Errorf("step 2: %w", tag)),
		"Init: EOF":                In("Init", io.EOF),
		"Wait: operation canceled": In("Wait", Canceled),
	} {
		if err.Error() != want {
			t.Errorf("got %q, want %q", err, want)
		}
	}
	if err := In("Send", nil); err != nil {
		t.Errorf("In(nil) = %v", err)
	}
}

func TestEveryClassHasWords(t *testing.T) {
	for class := Other; class <= Last; class++ {
		if classText[class] == "" {
			t.Errorf("class %d has no text", int(class))
		}
	}
}
