package pmi

// AppNum returns which program of "A : B" this rank runs, counted from 0, if the launcher knows.
func (c *Client) AppNum() (int, bool) { return c.ask("cmd=get_appnum", "appnum", "appnum", 0) }

// UniverseSize returns how many ranks the job's hosts have room for, if the launcher knows.
func (c *Client) UniverseSize() (int, bool) {
	return c.ask("cmd=get_universe_size", "universe_size", "size", 1)
}

// ask fetches a number. A launcher that does not know it refuses, or answers with less than least.
func (c *Client) ask(request, reply, field string, least int) (int, bool) {
	m, err := c.must(request, reply)
	if err != nil {
		return 0, false
	}
	if n, err := m.number(field); err == nil && n >= least {
		return n, true
	}
	return 0, false
}
