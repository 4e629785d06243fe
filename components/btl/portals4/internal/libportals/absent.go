//go:build !portals4

package libportals

import "github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"

// Built reports whether the binding is part of this program.
const Built = false

// NIInit fails, for there is no library.
func NIInit(bool) (ptl.NI, error) { return nil, ptl.ErrNoInit }
