package core

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Rank 0 publishes the choices that all ranks must share. The others fetch only
// their digest, unless it differs.
const (
	choicesKey = "choices"
	digestKey  = "choices-digest"
)

func (j *Instance) choices() []mca.Setting {
	choices := []mca.Setting{
		{Name: "the PML", Value: j.PMLNames[len(j.PMLNames)-1]},
		{Name: "the order of osc components", Value: strings.Join(j.Windows.Names(), ",")},
	}
	return slices.Concat(choices, j.Params.Uniform(), j.Collectives.Choices())
}

func digest(choices []mca.Setting) []byte {
	h := sha256.New()
	for _, choice := range choices {
		h.Write([]byte(choice.Name + "\x00" + choice.Value + "\x00"))
	}
	return h.Sum(nil)
}

func (j *Instance) publishChoices() error {
	if j.Rank != 0 || j.Size == 1 {
		return nil
	}
	choices := j.choices()
	encoded, err := json.Marshal(choices)
	if err != nil {
		return err
	}
	if err := j.modex.Put(choicesKey, encoded); err != nil {
		return err
	}
	return j.modex.Put(digestKey, digest(choices))
}

func (j *Instance) checkChoices() error {
	if j.Rank == 0 {
		return nil
	}
	mine := j.choices()
	theirDigest, _, err := j.modex.Get(j.modex.Self().Peer(0), digestKey)
	if err != nil || bytes.Equal(theirDigest, digest(mine)) {
		return err
	}
	encoded, _, err := j.modex.Get(j.modex.Self().Peer(0), choicesKey)
	if err != nil {
		return err
	}
	var theirs []mca.Setting
	if err := json.Unmarshal(encoded, &theirs); err != nil {
		return fmt.Errorf("rank 0 does not seem to run this version of ompi-go: %w", err)
	}
	if name, differ := firstDifference(mine, theirs); differ {
		return mpierr.New(mpierr.NotSame, "%s is %s on rank 0, but %s on rank %d; it must be the same on all ranks",
			name, valueOf(theirs, name), valueOf(mine, name), j.Rank)
	}
	return nil
}

func firstDifference(mine, theirs []mca.Setting) (name string, differ bool) {
	for _, choice := range slices.Concat(mine, theirs) {
		if valueOf(mine, choice.Name) != valueOf(theirs, choice.Name) {
			return choice.Name, true
		}
	}
	return "", false
}

func valueOf(choices []mca.Setting, name string) string {
	for _, choice := range choices {
		if choice.Name == name {
			return fmt.Sprintf("%q", choice.Value)
		}
	}
	return "unknown"
}

// SharedChoices returns those on which jobs must agree before they join.
func (j *Instance) SharedChoices() []mca.Setting {
	return slices.DeleteFunc(j.choices(), func(choice mca.Setting) bool { // these concern one job alone
		return strings.HasPrefix(choice.Name, "topo_") || strings.HasPrefix(choice.Name, "pml_monitoring_")
	})
}

// CheckSharedChoices compares another job's with this one's.
func (j *Instance) CheckSharedChoices(theirs []mca.Setting) error {
	mine := j.SharedChoices()
	if name, differ := firstDifference(mine, theirs); differ {
		return mpierr.New(mpierr.NotSame, "%s is %s in this job, but %s in the other; it must be the same in jobs that join",
			name, valueOf(mine, name), valueOf(theirs, name))
	}
	return nil
}
