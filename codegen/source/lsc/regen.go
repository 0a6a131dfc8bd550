package lsc

import (
	"context"
	"path/filepath"

	"xcheck/driver/host/toolchain"
)

// Regen has lsc merge what it now generates into the .dfy of a source. Unlike all else here it writes
// the user's files, so it runs only when they ask for it.
func Regen(ctx context.Context, source string) error {
	tool, err := toolchain.Lsc(ctx, filepath.Dir(source))
	if err != nil {
		return err
	}
	output, err := tool.Command(ctx, "regen", "--no-verify", source).CombinedOutput()
	if err != nil {
		return failed(source, lastMessage(string(output)))
	}
	return nil
}
