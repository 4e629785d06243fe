package ft

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// Notes are the control messages of the checks. They count as no payload, so that
// a rank which tells of its standstill still stands still, and its metrics stay its own.

// MaxNote is the length of the longest note.
const MaxNote = 4 << 20

// OnNote has f called with each note that comes. It may keep the note, and must send nothing.
func (w *Watcher) OnNote(f func(peer int, kind uint8, note []byte)) { w.onNote = f }

// Note sends a note, which arrives ahead of all that is sent to the peer after it. One that is
// empty or longer than MaxNote is dropped. The caller must not change the bytes afterwards.
func (w *Watcher) Note(peer int, kind uint8, note []byte) {
	link := w.Router.Link(peer)
	for at := 0; at < len(note) && len(note) <= MaxNote && link.Err() == nil; at += link.Limits().Frame {
		piece := &notePiece{link: link, bytes: min(len(note)-at, link.Limits().Frame)}
		piece.Header = btl.Header{Kind: btl.KindControl, Op: opNote, ID: uint32(kind), Aux: uint32(len(note)), Arg: uint64(at)}
		piece.Data, piece.Owner = datatype.Bytes(note[at:][:piece.bytes]), piece
		link.Post(&piece.Transfer)
	}
}

// notePiece is one frame, so that it is taken off the count as soon as it has been counted.
type notePiece struct {
	btl.Transfer
	link  *btl.Link
	bytes int
}

// Sent implements btl.Sender.
func (p *notePiece) Sent(_ *btl.Transfer, err error) {
	if err == nil {
		p.link.Recount(-p.bytes, 0)
	}
}
