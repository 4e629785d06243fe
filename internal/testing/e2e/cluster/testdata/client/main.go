// Command client checks a launcher's store with no MPI above it, and prints its rank and the node of each.
// With an argument it checks the name service too.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/params/mca"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	job, err := rte.Connect(os.Environ(), mca.Sources{NoFiles: true})
	check(err)
	nodes, err := job.Nodes()
	check(err)
	self := job.Self()
	expect := func(rank int, key string, want []byte, wantFound bool) {
		got, found, err := job.Get(self.Peer(rank), key)
		if check(err); found != wantFound || !bytes.Equal(got, want) {
			log.Fatalf("rank %d got %.20q, %v for key %s of rank %d", self.Rank, got, found, key, rank)
		}
	}
	// Rank 0's value is empty, and each rank shares in one round.
	value := func(rank, round int) []byte { return bytes.Repeat([]byte{byte(rank), byte(round), 0, 0xff}, rank*5000) }
	for round := range job.Size() {
		key := "round-" + strconv.Itoa(round)
		check(job.Put(key, value(self.Rank, round)))
		if self.Rank == round {
			check(job.Share(key, []byte(key)))
		}
		check(job.Fence())
		for rank := range job.Size() {
			expect(rank, key, value(rank, round), true)
			expect(rank, "missing", nil, false)
		}
		expect(modex.AnyRank, key, []byte(key), true)
		expect(modex.AnyRank, "missing", nil, false)
	}
	if len(os.Args) > 1 {
		checkNames(job)
	}
	check(job.Fence())
	fmt.Println(self.Rank, nodes)
	check(job.Finalize())
}

// checkNames has rank 0 publish a name, and the others ask for it.
func checkNames(job rte.Client) {
	const service, port = "a service", "a port"
	names, first := job.(rte.Dynamic), job.Self().Rank == 0
	publish := func(port string, wantRefused bool) {
		refused, err := names.Publish(service, port)
		if check(err); refused != wantRefused {
			log.Fatalf("publishing %q: refused is %v", port, refused)
		}
	}
	expect := func(want string) {
		check(job.Fence())
		got, found, err := names.Lookup(service)
		if check(err); got != want || found != (want != "") {
			log.Fatalf("the name is that of %q, %v; want %q", got, found, want)
		}
		check(job.Fence())
	}
	expect("")
	if first {
		publish(port, false)
	}
	expect(port)
	publish("another port", true)
	expect(port)
	if first {
		check(names.Unpublish(service))
	}
	expect("")
}
