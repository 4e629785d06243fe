package check

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/datatype"
)

// Signature is a type signature, as runs of one Element each, which repeat. A run is
// its Element and its length in bytes; one of length 0 has no end. What there is no
// room for counts as bytes, which match any type. So does the empty Signature.
type Signature string

// MaxSignature is the length of the longest Signature.
const MaxSignature = 256

// SignatureOf returns that of t, in at most the given length. It allocates only if t is mixed.
func SignatureOf(t *datatype.Type, length int) Signature {
	const endless = "\x00"
	if !t.Mixed() {
		i := 2 * int(t.Element())
		return plain[i : i+2]
	}
	var text []byte
	for element, bytes := range t.Signature() {
		longer := binary.AppendUvarint(append(text, byte(element)), uint64(bytes))
		if len(longer) > length-2 {
			return Signature(text) + "\x00" + endless
		}
		text = longer
	}
	return Signature(text)
}

// plain holds the Signature of each Element.
var plain = func() (all Signature) {
	for element := range 32 {
		all += Signature([]byte{byte(element), 0})
	}
	return all
}()

// reader goes round a Signature, which may be any bytes.
type reader struct {
	whole, rest Signature
	element     datatype.Element
	left        int // of the run
	rounds      int
}

func (r *reader) next() {
	if r.rest == "" {
		r.rest = r.whole
		r.rounds++
	}
	if r.element, r.left = 0, math.MaxInt; len(r.rest) < 2 {
		return
	}
	bytes, n := binary.Uvarint([]byte(r.rest[1:min(len(r.rest), 1+binary.MaxVarintLen64)]))
	if n > 0 {
		r.element, r.rest = datatype.Element(r.rest[0]), r.rest[1+n:]
	}
	if n > 0 && bytes > 0 && bytes < math.MaxInt {
		r.left = int(bytes)
	}
}

// exhausted reports whether r has nothing new to show. Two that agree until each has been round twice do so for ever.
func (r *reader) exhausted() bool { return r.rounds > 2 || r.left > math.MaxInt/2 }

// Mismatch is the first place where two signatures differ.
type Mismatch struct {
	Sent, Wanted datatype.Element
	At           int // bytes
}

// Where is for after the name of a type. It is empty for the first byte.
func (m Mismatch) Where() string {
	if m.At == 0 {
		return ""
	}
	return fmt.Sprintf(" from byte %d on", m.At)
}

// Compare looks at the first bytes of two signatures.
func Compare(sent, wanted Signature, bytes int) (_ Mismatch, differ bool) {
	if sent == wanted {
		return Mismatch{}, false
	}
	s, w := reader{whole: sent}, reader{whole: wanted}
	for at, steps := 0, 0; at < bytes && steps < 16*MaxSignature; steps++ {
		for _, r := range [...]*reader{&s, &w} {
			if r.left == 0 {
				r.next()
			}
		}
		if !s.element.Matches(w.element) {
			return Mismatch{s.element, w.element, at}, true
		}
		if s.exhausted() && w.exhausted() {
			break
		}
		n := min(s.left, w.left, bytes-at)
		at, s.left, w.left = at+n, s.left-n, w.left-n
	}
	return Mismatch{}, false
}
