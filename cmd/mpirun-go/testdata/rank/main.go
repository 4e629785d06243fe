// Command rank is a bare PMI client that behaves, or misbehaves, as its first argument says.
// Rank 1 is the one that misbehaves.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
	"github.com/ompi-go/ompi-go/params/mca"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	log.SetFlags(0)
	mode := os.Args[1]
	if mode == "absent" && os.Getenv("PMI_RANK") == "1" {
		return
	}
	before := os.Environ()
	client := must(rte.Connect(before, mca.Sources{NoFiles: true}))
	launcher := must(control.Connect(before))
	if client == nil {
		fmt.Println("alone; control channel:", launcher != nil)
		return
	}
	job := client.(rte.PMI).Client
	if mode == "listen" || mode == "overtaken" {
		signal.Ignore(syscall.SIGTERM)
	}
	check(job.Fence())
	switch mode {
	case "exchange":
		exchange(job)
	case "child":
		runChildren(before)
	case "again":
		_, err := rte.Connect(os.Environ(), mca.Sources{NoFiles: true})
		fmt.Println(err)
	case "late":
		check(job.Finalize())
		if job.Rank() == 1 {
			os.Exit(3)
		}
		time.Sleep(200 * time.Millisecond)
		fmt.Println("result")
		return
	case "deaf":
		check(errors.Join(launcher.Close(), syscall.Close(job.Socket())))
		fallthrough
	case "wait":
		fmt.Println("pid", os.Getpid())
		time.Sleep(time.Hour)
	default:
		fail(mode, job, launcher)
	}
	check(job.Finalize())
}

// exchange checks a neighbour's value of many chunks and awkward bytes, and prints the layout.
func exchange(job *pmi.Client) {
	key := func(rank int) string { return "an awkward\\key=" + strconv.Itoa(rank) }
	value := func(rank int) []byte { return bytes.Repeat([]byte{byte(rank), ' ', '\\', '\n', 0, 0xff}, 1000) }
	check(job.Put(key(job.Rank()), value(job.Rank())))
	check(job.Put("empty."+strconv.Itoa(job.Rank()), nil))
	nodes := must(job.Nodes())
	check(job.Fence())
	next := (job.Rank() + 1) % job.Size()
	for key, want := range map[string][]byte{key(next): value(next), "empty." + strconv.Itoa(next): {}, "missing": nil} {
		got, found, err := job.Get(key)
		if err != nil || found != (want != nil) || !bytes.Equal(got, want) {
			log.Fatalf("Get(%q) = %d bytes, %v, %v", key, len(got), found, err)
		}
	}
	check(job.Fence())
	fmt.Println(job.Rank(), nodes)
}

// runChildren starts this program again with other sockets where the launcher's were.
func runChildren(stale []string) {
	for _, env := range [][]string{os.Environ(), stale} {
		child := exec.Command(os.Args[0], "exchange")
		child.Env = env
		for range 12 {
			_, socket, err := inherit.Pair("decoy")
			check(err)
			child.ExtraFiles = append(child.ExtraFiles, socket)
		}
		out, _ := child.CombinedOutput()
		fmt.Printf("%s", out)
	}
}

func fail(mode string, job *pmi.Client, launcher *control.Conn) {
	if job.Rank() != 1 {
		react(mode, job, launcher)
		return
	}
	switch mode {
	case "unfinished":
		os.Exit(0)
	case "overtaken":
		time.Sleep(20 * time.Millisecond)
		os.Exit(3)
	case "listen":
		os.Exit(3)
	case "abort":
		code := must(strconv.Atoi(os.Args[2]))
		if len(os.Args) > 3 {
			check(launcher.Send(control.Aborting{Code: code, Reason: os.Args[3]}))
		}
		job.Abort(code)
		time.Sleep(time.Hour)
	}
	check(errors.New("unknown mode " + mode))
}

func react(mode string, job *pmi.Client, launcher *control.Conn) {
	switch mode {
	case "listen":
		fmt.Printf("%+v\n", must(launcher.Receive()))
		os.Exit(1)
	case "overtaken":
		check(launcher.Send(control.Aborting{Code: 1, Reason: "a peer has died", PeerFailed: true}))
		os.Exit(1)
	}
	_ = job.Fence()
	time.Sleep(time.Hour)
}
