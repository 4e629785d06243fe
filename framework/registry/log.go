package registry

import (
	"io"
	"log/slog"
)

// newLogger maps Open MPI's verbosity numbers to slog's levels.
func newLogger(w io.Writer, verbosity int) *slog.Logger {
	level := slog.LevelWarn
	switch {
	case verbosity < 0:
		return slog.New(slog.DiscardHandler)
	case verbosity >= 10:
		level = slog.LevelDebug
	case verbosity >= 1:
		level = slog.LevelInfo
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}
