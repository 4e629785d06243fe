package pmi

import (
	"maps"
	"strings"
)

// A Coordinator joins the Servers of a job's hosts. It does no I/O and is not safe for concurrent use.
//
// A value goes only to hosts that ask for it, and with it go all others of the same host. So a job
// in which few hosts talk moves few values, and no host asks more often than there are hosts to ask about.
type Coordinator struct {
	answer func(host int, a Answer)
	ranks  []Status
	blocks []Block        // by host
	owners map[string]int // the host of each key
	names  map[string]publication

	fences  int // barriers that have ended
	fenced  int // hosts in the barrier
	waiting int // ranks known to be in it
	absent  int // a rank that can never enter a barrier again, or -1
}

// publication is a port that has a name, and who gave it that.
type publication struct {
	port string
	job  *Coordinator
	rank int
}

// NewCoordinator returns the Coordinator of so many ranks and hosts. The function answer must not block.
func NewCoordinator(ranks, hosts int, answer func(host int, a Answer)) *Coordinator {
	return &Coordinator{
		answer: answer, ranks: make([]Status, ranks), blocks: make([]Block, hosts),
		owners: map[string]int{}, names: map[string]publication{}, absent: -1,
	}
}

// ShareNames has c serve the published names of another.
func (c *Coordinator) ShareNames(other *Coordinator) { c.names = other.names }

// Fences returns how many barriers have ended.
func (c *Coordinator) Fences() int { return c.fences }

// Status returns what was last reported of a rank.
func (c *Coordinator) Status(rank int) Status { return c.ranks[rank] }

// Left records that rank has ended. If it has died, its names are free for a successor.
func (c *Coordinator) Left(rank int) {
	if c.ranks[rank].Unfinished() {
		maps.DeleteFunc(c.names, func(_ string, p publication) bool { return p.job == c && p.rank == rank })
	}
	if c.ranks[rank].Left = true; c.absent < 0 {
		c.absent = rank
	}
}

// Stuck reports whether ranks wait in a barrier that cannot complete, and which ended rank it lacks.
func (c *Coordinator) Stuck() (absent int, stuck bool) {
	return c.absent, c.absent >= 0 && c.waiting > 0
}

// Take acts on a host's report.
func (c *Coordinator) Take(host int, r Report) {
	for rank, status := range r.Changes {
		if status.Waiting && !c.ranks[rank].Waiting {
			c.waiting++
		}
		if c.ranks[rank] = status; status.Left {
			c.Left(rank)
		}
	}
	switch {
	case r.Fence:
		c.keep(host, r.Puts)
		c.enterBarrier()
	case r.Wanted != nil:
		c.answer(host, Answer{Fetched: true, Blocks: c.find(r.Wanted)})
	case r.Name != nil:
		c.answer(host, Answer{Name: &RankLine{r.Name.Rank, c.serveName(r.Name.Rank, r.Name.Line)}})
	}
}

func (c *Coordinator) keep(host int, puts Block) {
	if len(puts) == 0 {
		return
	}
	block := make(Block, len(c.blocks[host])+len(puts))
	maps.Copy(block, c.blocks[host])
	for key, value := range puts {
		block[key], c.owners[key] = value, host
	}
	c.blocks[host] = block
}

func (c *Coordinator) enterBarrier() {
	if c.fenced++; c.fenced < len(c.blocks) {
		return
	}
	c.fences, c.fenced, c.waiting = c.fences+1, 0, 0
	for rank := range c.ranks {
		c.ranks[rank].Waiting = false
	}
	for host := range c.blocks {
		c.answer(host, Answer{Fenced: true})
	}
}

func (c *Coordinator) find(keys []string) (blocks []Block) {
	found := map[int]bool{}
	for _, key := range keys {
		if host, known := c.owners[key]; known && !found[host] {
			found[host], blocks = true, append(blocks, c.blocks[host])
		}
	}
	return blocks
}

func (c *Coordinator) serveName(rank int, request string) string {
	m, _ := parseMessage(request) // The Server has read it already.
	result := strings.TrimSuffix(m["cmd"], "name") + "result"
	p, known := c.names[m["service"]]
	switch {
	case m["cmd"] == "publish_name" && known:
		return result + " rc=1 msg=service_already_published"
	case m["cmd"] == "publish_name":
		c.names[m["service"]] = publication{m["port"], c, rank}
	case !known:
		return result + " rc=1 msg=service_not_found"
	case m["cmd"] == "unpublish_name":
		delete(c.names, m["service"])
	default:
		return result + " rc=0 port=" + p.port
	}
	return result + " rc=0"
}
