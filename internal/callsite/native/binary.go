package native

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"

	"github.com/ompi-go/ompi-go/internal/callsite"
)

// binary is what a file says of its code. What it lacks, or what cannot be read, is empty.
type binary struct {
	segments []elf.ProgHeader
	symbols  []elf.Symbol
	debug    *dwarf.Data
}

func readBinary(path string) *binary {
	b := &binary{}
	f, err := elf.Open(path)
	if err != nil {
		return b
	}
	defer f.Close()
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD {
			b.segments = append(b.segments, p.ProgHeader)
		}
	}
	if b.symbols, err = f.Symbols(); err != nil {
		b.symbols, _ = f.DynamicSymbols()
	}
	b.debug, _ = f.DWARF()
	return b
}

// addressOf returns the address that the linker gave to an offset in the file.
func (b *binary) addressOf(offset uint64) uint64 {
	for _, s := range b.segments {
		if offset-s.Off < s.Filesz {
			return offset - s.Off + s.Vaddr
		}
	}
	return offset
}

func (b *binary) frameAt(pc uint64) (frame callsite.Frame) {
	for _, s := range b.symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && pc-s.Value < s.Size {
			frame.Function = s.Name
		}
	}
	if b.debug == nil {
		return frame
	}
	entries := b.debug.Reader()
	unit, err := entries.SeekPC(pc)
	if err != nil {
		return frame
	}
	frame.Function = cmp.Or(b.functionAt(entries, pc), frame.Function)
	frame.File, frame.Line = b.lineAt(unit, pc)
	return frame
}

// lineAt reads the whole table, since its sequences are in no order once a compiler has moved cold code away.
func (b *binary) lineAt(unit *dwarf.Entry, pc uint64) (file string, line int) {
	lines, err := b.debug.LineReader(unit)
	if err != nil || lines == nil {
		return "", 0
	}
	var row, next dwarf.LineEntry
	for ; lines.Next(&next) == nil; row = next {
		if row.File != nil && !row.EndSequence && row.Address <= pc && pc < next.Address {
			return row.File.Name, row.Line
		}
	}
	return "", 0
}

// functionAt returns the innermost function that covers pc, inlined or not, among the rest of a unit's entries.
func (b *binary) functionAt(entries *dwarf.Reader, pc uint64) (name string) {
	for {
		e, _ := entries.Next()
		if e == nil || e.Tag == dwarf.TagCompileUnit {
			return name
		}
		if e.Tag != dwarf.TagSubprogram && e.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		if ranges, _ := b.debug.Ranges(e); slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] }) {
			name = b.nameOf(e)
		}
	}
}

// nameOf follows an inlined copy to its function, and a definition to its declaration.
func (b *binary) nameOf(e *dwarf.Entry) string {
	const mostLinks = 4
	for links := 0; e != nil && links < mostLinks; links++ {
		if name, ok := e.Val(dwarf.AttrName).(string); ok {
			return name
		}
		next, ok := cmp.Or(e.Val(dwarf.AttrAbstractOrigin), e.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !ok {
			break
		}
		r := b.debug.Reader()
		r.Seek(next)
		e, _ = r.Next()
	}
	return ""
}
