package build

import (
	"context"
	"errors"
)

// Run builds the harness, or with Options.Check compares it with what a build would write.
func Run(context.Context, Options) (Summary, error) {
	return Summary{}, errors.New("xcheck build is not written yet")
}
