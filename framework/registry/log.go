package registry

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
)

// newLogger maps Open MPI's verbosity numbers to slog's levels.
func newLogger(w io.Writer, verbosity int) *slog.Logger {
	switch {
	case verbosity < 0:
		return slog.New(slog.DiscardHandler)
	case verbosity >= 10:
		return NewLogger(w, slog.LevelDebug)
	case verbosity >= 1:
		return NewLogger(w, slog.LevelInfo)
	}
	return NewLogger(w, slog.LevelWarn)
}

// NewLogger returns a logger like those that components get. What a verbosity asks for is written as slog's
// text. Warnings and errors, which every user sees, have the form of all the library's others:
//
//	ompi-go: warning: rank 1: btl tcp: peers must wait to connect (reason: too many open files)
func NewLogger(w io.Writer, level slog.Level) *slog.Logger {
	return slog.New(warner{Handler: slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}), w: w})
}

type warner struct {
	slog.Handler
	w     io.Writer
	attrs []slog.Attr
}

func (h warner) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warner{h.Handler.WithAttrs(attrs), h.w, slices.Concat(h.attrs, attrs)}
}

func (h warner) WithGroup(name string) slog.Handler {
	return warner{h.Handler.WithGroup(name), h.w, h.attrs}
}

func (h warner) Handle(ctx context.Context, r slog.Record) error {
	if r.Level < slog.LevelWarn {
		return h.Handler.Handle(ctx, r)
	}
	var rank, source string
	var details []string
	detail := func(a slog.Attr) bool {
		details = append(details, fmt.Sprintf("%s: %v", a.Key, a.Value.Resolve()))
		return true
	}
	for _, a := range h.attrs {
		switch a.Key {
		case "rank":
			rank = fmt.Sprintf(" rank %v:", a.Value)
		case "framework", "component":
			source += fmt.Sprint(" ", a.Value)
		default:
			detail(a)
		}
	}
	r.Attrs(detail)
	kind, text := "warning", r.Message
	if r.Level >= slog.LevelError {
		kind = "error"
	}
	if details != nil {
		text += " (" + strings.Join(details, "; ") + ")"
	}
	_, err := fmt.Fprintf(h.w, "ompi-go: %s:%s%s: %s\n", kind, rank, source, text)
	return err
}
