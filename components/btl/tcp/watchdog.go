package tcp

import "time"

func (c *component) startWatchdog() {
	if interval := c.config.HeartbeatInterval(); interval > 0 {
		c.watchdog = time.AfterFunc(interval, func() { c.post(c.checkHeartbeats) })
	}
}

func (c *component) checkHeartbeats() {
	for _, e := range c.poller.endpoints {
		if e.heartbeat.Stopped(int(e.socket)) {
			e.drain()
			e.fail(c.config.Silence())
		}
	}
	c.startWatchdog()
}
