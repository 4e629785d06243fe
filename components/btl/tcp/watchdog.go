package tcp

import "time"

func (c *component) startWatchdog() {
	if interval := c.config.PulseInterval(); interval > 0 {
		c.watchdog = time.AfterFunc(interval, func() { c.post(c.checkPulses) })
	}
}

func (c *component) checkPulses() {
	for _, e := range c.poller.endpoints {
		if e.pulse.Stopped(int(e.socket)) {
			e.drain()
			e.fail(c.config.Silence())
		}
	}
	c.startWatchdog()
}
