package rte

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/params/mca"
)

const (
	pmixVariables = " PMIX_RANK=0 PMIX_NAMESPACE=job PMIX_SERVER_URI41=d.0;tcp4://127.0.0.1:1 "
	srun          = " SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4 "
	takenBy       = " " + inherit.TakenVariable + "="
)

func TestChoice(t *testing.T) {
	ours, theirs, err := inherit.Pair("pmi")
	if err != nil {
		t.Fatal(err)
	}
	defer ours.Close()
	defer theirs.Close()
	both := pmixVariables + fmt.Sprint(" PMI_FD=", inherit.Descriptor(theirs))
	for environ, want := range map[string]string{
		"":                                      "",
		"PMI_FD=9999":                           "pmi",
		"PMI_PORT=127.0.0.1:1":                  "pmi",
		pmixVariables:                           "pmix",
		pmixVariables + "OMPI_MCA_rte=^pmix":    "",
		pmixVariables + takenBy + "1,..job":     "", // a rank's child
		pmixVariables + takenBy + "1,..outer":   "pmix",
		both:                                    "pmi",
		both + " OMPI_MCA_rte=pmix":             "pmix",
		both + " OMPI_MCA_rte_pmix_priority=60": "pmix",
		both + " OMPI_COMM_WORLD_RANK=0":        "pmi", // Hydra inside Open MPI's mpirun
		both + " OMPI_COMM_WORLD_RANK=0 PMI_FD=9999":            "pmix", // that inside srun --mpi=pmi2
		pmixVariables + srun + "PMIX_NAMESPACE=slurm.pmix.5.0":  "pmix",
		pmixVariables + srun + "PMIX_NAMESPACE=slurm.pmix.5.10": "",
	} {
		stack, err := register(mca.Sources{NoFiles: true, Environ: strings.Fields(environ)})
		if err != nil {
			t.Fatal(err)
		}
		Open(stack, framework.Host{}, strings.Fields(environ))
		got := ""
		for _, s := range stack.Statuses() {
			if s.Taken {
				got += s.Name
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q (%s)", environ, got, want, stack.Explain())
		}
	}
}

func TestConnectWithoutAJob(t *testing.T) {
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	const oldPMIx = " PMIX_RANK=0 PMIX_NAMESPACE=job PMIX_VERSION=3.2.3 "
	for environ, want := range map[string]string{
		"":                              "",
		"SLURM_JOB_ID=5 SLURM_NTASKS=4": "", // a batch script
		"SLURM_NTASKS=4 SLURM_STEP_ID=4294967290":                 "", // salloc's shell
		"SLURM_NTASKS=4 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1":   "",
		srun + takenBy + "1,5.0.":                                 "", // a rank's child
		srun + takenBy + "1,4.0.":                                 "--mpi=pmi2",
		srun:                                                      "--mpi=pmi2",
		srun + oldPMIx:                                            "PMIx 3.2.3, since PMIX_SERVER_URI41 is not set",
		oldPMIx:                                                   "use mpirun-go",
		oldPMIx + "OMPI_COMM_WORLD_SIZE=1":                        "",
		pmixVariables + "OMPI_MCA_rte=pmi":                        "pmix: excluded by rte = pmi",
		"PMI_RANK=0 PMI_SIZE=2":                                   "no launcher has set PMI_FD or PMI_PORT",
		takenBy + strconv.Itoa(os.Getpid()) + ",..":               "already joined",
		"PMI_FD=x PMI_RANK=0 PMI_SIZE=2":                          "not a number",
		"PMI_FD=9 PMI_RANK=2 PMI_SIZE=2":                          "rank 2 of 2",
		"PMI_FD=9999 PMI_RANK=0 PMI_SIZE=2":                       "not open",
		fmt.Sprintf("PMI_FD=%d PMI_RANK=0 PMI_SIZE=2", file.Fd()): "not inherited",
	} {
		c, err := Connect(strings.Fields(environ), mca.Sources{NoFiles: true, Environ: strings.Fields(environ)})
		if c != nil || (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", environ, err, want)
		}
	}
}
