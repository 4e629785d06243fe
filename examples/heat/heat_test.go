package main

import (
	"errors"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestEveryLayoutAndTransportAgrees(t *testing.T) {
	heat := e2e.Build(t, "./examples/heat")
	checksums := map[string][]string{}
	for _, options := range []string{
		"-n 1",
		"-n 3",
		"-n 4 --mca btl shm",
		"-n 4 --mca btl tcp",
		"-n 4 --mca btl portals4",
		"-n 4 --mca btl portals4 --mca btl_portals4_use_logical false",
		"-n 4 --mca topo_virtual_nodes 2",
		"-n 4 --mca topo_virtual_nodes 2 --mca btl tcp",
		"-n 6 --mca topo_virtual_nodes 2 --mca topo_virtual_mapping cyclic",
	} {
		args := append(strings.Fields(options), heat, "-size", "61", "-steps", "200", "-png", "")
		out := e2e.Mpirun(t, args...).Run().OK().Stdout
		checksum := regexp.MustCompile(`checksum [0-9a-f]{16}`).FindString(out)
		if checksum == "" || !strings.Contains(out, "every cell equals") || strings.Count(out, "hottest") != 10 {
			t.Errorf("%s printed:\n%s", options, out)
		}
		checksums[checksum] = append(checksums[checksum], options)
	}
	if len(checksums) != 1 {
		t.Errorf("the checksums differ: %q", checksums)
	}
}

func TestARunGoesOnFromItsCheckpoint(t *testing.T) {
	heat, name := e2e.Build(t, "./examples/heat"), filepath.Join(t.TempDir(), "plate")
	run := func(options, size, steps string) e2e.Result {
		return e2e.Mpirun(t, append(strings.Fields(options), heat, "-png", "", "-checkpoint", name, "-size", size, "-steps", steps)...).Run()
	}
	run("-n 4 --mca topo_virtual_nodes 2", "61", "70").OK()

	// A checkpoint that fails leaves the last one alone.
	if err := os.Symlink(os.DevNull, name+".partial"); err != nil {
		t.Fatal(err)
	}
	run("-n 2", "61", "200").Exits(1, "plate.partial")
	if err := errors.Join(os.Remove(name+".partial"), os.WriteFile(name+".partial", make([]byte, 1<<20), 0o600)); err != nil {
		t.Fatal(err)
	}
	if out := run("-n 3", "61", "200").OK().Stdout; !strings.Contains(out, "going on from step 70") || !strings.Contains(out, "every cell equals") {
		t.Errorf("it printed:\n%s", out)
	}
	run("-n 1", "61", "200").OK()
	run("-n 2", "60", "200").Exits(1, "holds a plate of -size 61, not 60")
	run("-n 2", "61", "100").Exits(1, "is at step 200")
	if err := os.Truncate(name, 1000); err != nil {
		t.Fatal(err)
	}
	run("-n 2", "61", "200").Exits(1, "is not a whole checkpoint")
}

func TestPicture(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plate.png")
	e2e.Mpirun(t, "-n", "2", e2e.Build(t, "./examples/heat"), "-size", "100", "-steps", "20", "-png", path).Run().OK()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	disc, _, _, _ := picture.At(82, 20).RGBA()
	corner, _, _, _ := picture.At(0, 99).RGBA()
	if picture.Bounds().Dx() != 100 || disc>>8 < 250 || corner>>8 > 10 {
		t.Errorf("a picture of %v with red %d in the hot disc and %d in the cold corner", picture.Bounds(), disc>>8, corner>>8)
	}
}

func TestTooSmallAPlateIsRefused(t *testing.T) {
	e2e.Mpirun(t, "-n", "3", e2e.Build(t, "./examples/heat"), "-size", "2").Run().Exits(1, "-size must be at least 3")
}

func TestAWrongCellFailsTheCheck(t *testing.T) {
	whole := newTile(20, span{0, 20}, span{0, 20})
	before := whole.checksum()
	whole.cells[whole.at(19, 19)]++
	if err := (settings{size: 20, check: true}).present(whole); err == nil || whole.checksum() == before {
		t.Errorf("the check gave %v, and the checksum went from %x to %x", err, before, whole.checksum())
	}
}

// A half sine wave in each direction keeps its shape, and fades at a known rate.
func TestStepFadesAWaveAtItsRate(t *testing.T) {
	const size = 30
	wave := func(i int) float64 { return math.Sin(math.Pi * float64(i+1) / (size + 1)) }
	plate := newTile(size, span{0, size}, span{0, size})
	for i := range size * size {
		plate.cells[plate.at(i/size, i%size)] = wave(i/size) * wave(i%size)
	}
	plate.step()
	rate := (1 + 4*math.Cos(math.Pi/(size+1))) / 5
	for i, got := range plate.inner() {
		if want := rate * wave(i/size) * wave(i%size); math.Abs(got-want) > 1e-14 {
			t.Fatalf("cell %d is %v, want %v", i, got, want)
		}
	}
}
