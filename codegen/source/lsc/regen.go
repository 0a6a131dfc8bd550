package lsc

import (
	"cmp"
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
	_, err = run(ctx, tool, [][]string{{"regen", "--no-verify", source}})
	if err != nil {
		return failed(source, cmp.Or(lastMessage(stderrOf(err)), err.Error()))
	}
	return nil
}
