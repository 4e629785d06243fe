package hostnames

import (
	"crypto/rand"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestANameOutlastsAShortageOfDescriptors(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	service := rand.Text()
	unpublish, _ := Publish(service, "port")
	if unpublish == nil {
		t.Fatal("the name was not published")
	}
	defer unpublish()
	caller, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	check(err)
	defer func() { _ = unix.Close(caller) }()

	var limit unix.Rlimit
	check(unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	check(unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Max: limit.Max}))
	err = unix.Connect(caller, &unix.SockaddrUnix{Name: address(service).Name})
	time.Sleep(200 * time.Millisecond) // for the publisher to fail to accept it
	check(unix.Setrlimit(unix.RLIMIT_NOFILE, &limit))
	check(err)

	if port, found := Lookup(service); !found || port != "port" {
		t.Errorf("Lookup = %q, %v", port, found)
	}
}
