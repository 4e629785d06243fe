package callsite

import (
	"cmp"
	"path"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// Position is where a goroutine or a thread is, seen from another.
type Position struct {
	Doing  string  // what the program has called, or a state such as "running" or "chan receive"
	Frames []Frame // the program's own, innermost first
}

// MaxFrames is how many frames of a Position are worth reading.
const MaxFrames = 3

// Running is what a Position is Doing in the program's own code.
const Running = "running"

func (p Position) String() string {
	text, link := p.Doing, ", in "
	for _, frame := range p.Frames {
		text, link = text+link+frame.String(), ", from "
	}
	return text
}

// Positions returns where the program is. That pauses it for a moment, so call it without the lock.
func (f Finder) Positions() []Position {
	if f.Foreign != nil {
		return f.Foreign.Positions()
	}
	return ReadGoroutines().positions(func(int) bool { return true })
}

// Stacks returns those of all goroutines, as a panic would print them.
func Stacks() []byte {
	const most = 64 << 20
	for size := 1 << 20; ; size *= 4 {
		text := make([]byte, size)
		if n := runtime.Stack(text, true); n < size || size >= most {
			return text[:n]
		}
	}
}

// Goroutines are all that a process had at one moment, in the order of their ids.
type Goroutines []goroutine

type goroutine struct {
	id, parent int
	Position
}

// Only a traceback tells a goroutine's state and who started it, so its text is read.
var (
	headLine    = regexp.MustCompile(`^goroutine (\d+) .*?\[([^,\]]+)`)
	frameLines  = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.+):(\d+)`)
	creatorLine = regexp.MustCompile(`\ncreated by \S+ in goroutine (\d+)`)
)

// GoroutineID returns the caller's.
func GoroutineID() int {
	var head [128]byte
	return readGoroutine(string(head[:runtime.Stack(head[:], false)]), "").id
}

// ReadGoroutines stops the world for a moment.
func ReadGoroutines() (all Goroutines) {
	var program string
	if build, ok := debug.ReadBuildInfo(); ok {
		program = build.Main.Path
	}
	for text := range strings.SplitSeq(string(Stacks()), "\n\n") {
		all = append(all, readGoroutine(text, program))
	}
	slices.SortFunc(all, func(a, b goroutine) int { return a.id - b.id })
	return all
}

// readGoroutine keeps the frames of the module that is the program.
func readGoroutine(text, program string) (g goroutine) {
	if head := headLine.FindStringSubmatch(text); head != nil {
		g.id, _ = strconv.Atoi(head[1])
		g.Doing = strings.Replace(head[2], "runnable", Running, 1)
	}
	if creator := creatorLine.FindStringSubmatch(text); creator != nil {
		g.parent, _ = strconv.Atoi(creator[1])
	}
	for _, lines := range frameLines.FindAllStringSubmatch(text, -1) {
		function, file := lines[1], lines[2]
		switch own := inProgram(function, file, program); {
		case own && len(g.Frames) < MaxFrames:
			line, _ := strconv.Atoi(lines[3])
			g.Frames = append(g.Frames, Frame{Function: path.Base(function), File: file, Line: line})
		case len(g.Frames) == 0 && !strings.HasPrefix(function, "runtime."):
			g.Doing = path.Base(function)
		case function == module+"mpi.Main": // The rest is the same in every program.
			return g
		}
	}
	return g
}

func inProgram(function, file, program string) bool {
	if file == "_testmain.go" || path.Dir(file) == mpiFolder() && !strings.HasSuffix(file, "_test.go") {
		return false
	}
	program = cmp.Or(program, "main")
	inModule := strings.HasPrefix(function, program+".") || strings.HasPrefix(function, program+"/")
	return strings.HasPrefix(function, "main.") || strings.HasSuffix(file, "_test.go") ||
		inModule && !inLibrary(function) && !strings.HasPrefix(function, module+"mpi/")
}

// Under returns the positions of a goroutine and of its descendants, as far as their line is unbroken.
func (all Goroutines) Under(ancestor int) []Position {
	return all.positions(func(id int) bool {
		for id != ancestor && id != 0 {
			i, alive := slices.BinarySearchFunc(all, id, func(g goroutine, id int) int { return g.id - id })
			if !alive {
				return false
			}
			id = all[i].parent
		}
		return id != 0
	})
}

func (all Goroutines) positions(wanted func(id int) bool) (positions []Position) {
	for _, g := range all {
		if len(g.Frames) > 0 && wanted(g.id) {
			positions = append(positions, g.Position)
		}
	}
	return positions
}
