package portals4

import (
	"errors"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
)

func TestTheLibraryIsUsedOnlyWhenAskedFor(t *testing.T) {
	_, err := chooseProvider(anyProvider, true, false)
	if _, declines := errors.AsType[*framework.Refusal](err); !declines {
		t.Errorf("unasked, a build with the library gives %v, and does not decline", err)
	}
	for asked, callError := range map[int]bool{anyProvider: true, libraryProvider: false} {
		if got, err := chooseProvider(asked, true, callError); got != libraryProvider || err != nil {
			t.Errorf("with the provider %d, and named %t: got %d, %v", asked, callError, got, err)
		}
	}
}
