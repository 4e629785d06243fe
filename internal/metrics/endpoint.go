package metrics

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// scrapeTimeout is how long a scrape waits for a rank.
const scrapeTimeout = 2 * time.Second

// Address is where to listen. Port 0 lets the system choose.
type Address struct {
	Host string
	Port int
}

// ParseAddress reads PORT or HOST:PORT. With no host it is on loopback.
func ParseAddress(text string) (*Address, error) {
	whole := text
	if !strings.Contains(text, ":") {
		whole = ":" + text
	}
	host, port, err := net.SplitHostPort(whole)
	number, badPort := strconv.ParseUint(port, 10, 16)
	if err != nil || badPort != nil {
		return nil, fmt.Errorf("%q is not an address; want PORT or HOST:PORT, such as 9464 or 0.0.0.0:9464", text)
	}
	return &Address{Host: cmp.Or(host, "127.0.0.1"), Port: int(number)}, nil
}

// Endpoint is an HTTP server of /metrics. Scrapes wait from Listen until Serve.
type Endpoint struct {
	listener net.Listener
	server   http.Server
	serving  sync.WaitGroup
}

// Listen takes the address.
func (a Address) Listen() (*Endpoint, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(a.Host, strconv.Itoa(a.Port)))
	if err != nil {
		return nil, err
	}
	return &Endpoint{listener: listener, server: http.Server{
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
	}}, nil
}

// URL returns what to scrape.
func (e *Endpoint) URL() string { return "http://" + e.listener.Addr().String() + "/metrics" }

// Serve answers scrapes with handler, in the background.
func (e *Endpoint) Serve(handler http.Handler) {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", handler)
	mux.Handle("GET /{$}", http.RedirectHandler("/metrics", http.StatusFound))
	e.server.Handler = mux
	e.serving.Go(func() { _ = e.server.Serve(e.listener) }) // It retries what it can, and ends with Close.
}

// Close drops the address and all connections. It takes a nil e.
func (e *Endpoint) Close() {
	if e != nil {
		_, _ = e.server.Close(), e.listener.Close()
		e.serving.Wait()
	}
}
