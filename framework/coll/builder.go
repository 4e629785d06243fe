package coll

// tempAlign keeps each piece of Temp aligned for any element and vector kernel.
const tempAlign = 64

// Builder writes a schedule. The zero Builder is ready to use. It checks
// nothing: the host and package colltest do.
type Builder struct {
	steps []Step
	temp  int
}

func (b *Builder) add(step Step) {
	if b.steps == nil {
		b.steps = make([]Step, 0, 4) // what a leaf of a tree takes
	}
	b.steps = append(b.steps, step)
}

// Temp returns n bytes of the Temp space that nothing else uses.
func (b *Builder) Temp(n int) Range {
	if n == 0 {
		return Range{Space: TempSpace}
	}
	start := (b.temp + tempAlign - 1) / tempAlign * tempAlign
	b.temp = start + n
	return Range{Space: TempSpace, Offset: start, Len: n}
}

// Send starts to send src to peer, even if it is empty.
func (b *Builder) Send(peer int, src Range) {
	b.add(Step{Kind: StepSend, Peer: peer, Src: src})
}

// Recv starts to receive dst from peer.
func (b *Builder) Recv(peer int, dst Range) {
	b.add(Step{Kind: StepRecv, Peer: peer, Dst: dst})
}

// Wait waits for all the sends and receives that were started.
func (b *Builder) Wait() {
	b.add(Step{Kind: StepWait})
}

// Exchange sends src to one peer and receives dst from another, or the same, and waits.
func (b *Builder) Exchange(to int, src Range, from int, dst Range) {
	b.Recv(from, dst)
	b.Send(to, src)
	b.Wait()
}

// Copy copies src to dst. It adds no step if they are the same or both empty,
// so an algorithm need not ask whether its call is in place.
func (b *Builder) Copy(dst, src Range) {
	if dst != src && (dst.Len != 0 || src.Len != 0) {
		b.add(Step{Kind: StepCopy, Dst: dst, Src: src})
	}
}

// Reduce sets dst to left ∘ right. It may be exactly either of them.
func (b *Builder) Reduce(dst, left, right Range) {
	if dst.Len != 0 || left.Len != 0 || right.Len != 0 {
		b.add(Step{Kind: StepReduce, Dst: dst, Src: left, Right: right})
	}
}

// Loop repeats the steps that body adds, with each range moving by its stride
// (see [Range.Advancing]). However many turns there are, body is called at most once.
func (b *Builder) Loop(turns int, body func()) {
	if turns <= 0 {
		return
	}
	head := len(b.steps)
	b.add(Step{Kind: StepLoop, Turns: turns})
	body()
	b.steps[head].Body = len(b.steps) - head - 1
	if b.steps[head].Body == 0 {
		b.steps = b.steps[:head]
	}
}

// Sub waits, and then runs an operation on another subgroup.
func (b *Builder) Sub(sub SubCall) {
	b.add(Step{Kind: StepSub, Sub: &sub})
}

// Plan returns the schedule as the plan of the named algorithm, and empties b.
func (b *Builder) Plan(algorithm string) Plan {
	plan := Plan{Algorithm: algorithm, Schedule: Schedule{Steps: b.steps, Temp: b.temp}}
	*b = Builder{}
	return plan
}
