package pmix

import "encoding/binary"

// An encoder is a body in the encoding "v41", or a part of one. The client sends no integer of more
// than 56 bits, up to which PMIx's varints are those of encoding/binary.
type encoder []byte

func request(c command) encoder { return encoder(nil).field(1).byte(byte(c)) }

// field starts a field of so many items.
func (e encoder) field(count int) encoder { return e.signed(count) }

func (e encoder) byte(b byte) encoder       { return append(e, b) }
func (e encoder) signed(n int) encoder      { return binary.AppendVarint(e, int64(n)) }
func (e encoder) unsigned(n uint32) encoder { return binary.AppendUvarint(e, uint64(n)) }
func (e encoder) length(n int) encoder      { return binary.AppendUvarint(e, uint64(n)) }
func (e encoder) bytes(b []byte) encoder    { return append(e.length(len(b)), b...) }
func (e encoder) text(s string) encoder     { return append(e.signed(len(s)+1), s...).byte(0) }
func (e encoder) proc(p proc) encoder       { return e.text(p.namespace).unsigned(p.rank) }

// value writes the type and the value, for the types that the client sends.
func (e encoder) value(v value) encoder {
	e = e.unsigned(uint32(v.kind))
	switch v.kind {
	case typeBool, typePersistence:
		return e.byte(byte(v.number))
	case typeInt:
		return e.signed(int(v.number))
	case typeString:
		return e.text(string(v.data))
	case typeBytes:
		return e.bytes(v.data)
	}
	panic("pmix: the client sends no such value")
}

// pair writes a field.
func (e encoder) pair(p pair) encoder { return e.field(1).text(p.key).value(p.value) }

// infos writes the field that has their number, and the one that has them.
func (e encoder) infos(infos ...pair) encoder {
	if e = e.field(1).length(len(infos)); len(infos) > 0 {
		e = e.field(len(infos))
	}
	return e.infoItems(infos)
}

func (e encoder) infoItems(infos list) encoder {
	for _, info := range infos {
		e = e.text(info.key).unsigned(0).value(info.value)
	}
	return e
}

// texts writes a program's arguments or variables.
func (e encoder) texts(texts []string) encoder {
	e = e.signed(len(texts))
	for _, text := range texts {
		e = e.text(text)
	}
	return e
}
