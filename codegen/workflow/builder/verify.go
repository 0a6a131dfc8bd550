package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/cache"
)

func (b *builder) verifyOptions(u *unit) tool.VerifyOptions {
	return tool.VerifyOptions{
		TimeLimit:  time.Duration(cmp.Or(b.TimeLimit, u.TimeLimit)) * time.Second,
		Timeout:    b.VerifyTimeout,
		ExtraFlags: slices.Concat(u.Flags, strings.Fields(b.ExtraFlags)),
	}
}

func (b *builder) dialect(u *unit) syntax.Dialect {
	dialect, _ := syntax.SplitFlags(b.verifyOptions(u).ExtraFlags)
	return dialect
}

// key hashes the options that a verification depends on.
func (b *builder) key(u *unit) string {
	if b.NoVerify {
		return cache.Key()
	}
	options := b.verifyOptions(u)
	return cache.Key(append([]string{options.TimeLimit.String(), options.Timeout.String()}, options.ExtraFlags...)...)
}

// verify asks Dafny about the model, and charges each missing proof to the targets that rest on it.
func (b *builder) verify(ctx context.Context, u *unit, folder *generate.Folder) (*manifest.Verification, error) {
	verification := &manifest.Verification{Format: manifest.Format, Skipped: b.NoVerify, Unproved: map[string]manifest.Unproved{}}
	if b.NoVerify || folder.Program == nil {
		return verification, nil
	}
	answer, err := tool.VerifyEach(ctx, folder.Program, b.verifyOptions(u))
	whole := manifest.Unproved{Symbol: path.Base(folder.Manifest.Artifact)}
	switch {
	case errors.Is(err, tool.ErrTimeout):
		whole.TimedOut, whole.Message = true, fmt.Sprintf("Dafny did not finish within %v", b.VerifyTimeout)
	case err != nil:
		return nil, err
	case len(answer.Errors) > 0:
		whole.Message = tool.Describe(folder.Program, answer.Errors[0])
	}
	for target, symbols := range folder.Proofs {
		if whole.Message != "" {
			verification.Unproved[target] = whole
			continue
		}
		worst := &tool.Symbol{Outcome: tool.Verified}
		for _, name := range symbols {
			symbol := answer.Symbol(name)
			if symbol == nil {
				return nil, fmt.Errorf("the verified model has no %s", name)
			}
			if symbol.Outcome.IsWorseThan(worst.Outcome) {
				worst = symbol
			}
		}
		if worst.Outcome != tool.Verified {
			verification.Unproved[target] = manifest.Unproved{
				Symbol: syntax.Restore(worst.Name), Message: tool.Describe(folder.Program, worst.Errors[0]),
				TimedOut: worst.Outcome == tool.TimedOut, Trusted: worst.Outcome == tool.Trusted, PassedOver: worst.Outcome == tool.PassedOver,
				Rejected: worst.Outcome == tool.Rejected, Origin: folder.Trace(worst.Errors[0]),
			}
		}
	}
	return verification, nil
}
