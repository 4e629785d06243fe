package mpi_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

// withParams takes names and values in turn.
func withParams(settings ...string) (opts []mpi.Option) {
	for i := 0; i < len(settings); i += 2 {
		opts = append(opts, mpi.WithParam(settings[i], settings[i+1]))
	}
	return opts
}

// noise returns n bytes that depend on the seed.
func noise(seed, n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16), byte(seed >> 24)}).Read(b)
	return b
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantClass fails the test unless err is an *mpi.Error of the class.
func wantClass(t testing.TB, err, class error) {
	t.Helper()
	if _, ok := errors.AsType[*mpi.Error](err); !ok || !errors.Is(err, class) {
		t.Fatalf("got the error %v, want one of class %q", err, class)
	}
}

// wantStatus returns a check of the results of a receive.
func wantStatus(t testing.TB, source, tag, bytes int) func(mpi.Status, error) {
	return func(s mpi.Status, err error) {
		t.Helper()
		if err != nil || s.Source != source || s.Tag != tag || s.Bytes != bytes {
			t.Fatalf("got %+v, %v; want source %d, tag %d, %d bytes", s, err, source, tag, bytes)
		}
	}
}

// scaled picks the size of a long test, which has a smaller one under -short.
func scaled(full, short int) int { return pick(testing.Short(), full, short) }
