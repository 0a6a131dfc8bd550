// Package merge divides a run among machines, and joins their reports again.
package merge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"xcheck/driver/data/report"
)

// maxShards is the most pods that a Kubernetes indexed Job runs at once.
const maxShards = 100_000

// Share is the value of --shard. The zero Share is the whole run.
type Share struct{ Index, Count int }

// UnmarshalText reads I/N, where I counts from 0.
func (s *Share) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	switch {
	case indexErr != nil || countErr != nil:
		return fmt.Errorf("%q is not I/N, such as 0/3", text)
	case count < 1 || count > maxShards:
		return fmt.Errorf("%q: a run has from 1 to %d shards", text, maxShards)
	case index < 0 || index >= count:
		return fmt.Errorf("%q: shards count from 0, so these are 0/%[2]d to %[3]d/%[2]d", text, count, count-1)
	}
	*s = Share{index, count}
	return nil
}

// Owns reports whether the share holds the target at a position of the plan. Targets are dealt
// in turn, so shares differ by at most one target, and a slow source is spread over all of them.
func (s Share) Owns(position int) bool { return s.Count == 0 || position%s.Count == s.Index }

// Stamp returns the Shard for the share's Run, or nil for the whole run. The plan lists the
// targets of all shares in the order of the report. Harness and flags are hashed as JSON: they
// hold whatever must be equal on all machines, and so no absolute path.
func (s Share) Stamp(plan []report.Unit, harness, flags any) (*report.Shard, error) {
	if s.Count == 0 {
		return nil, nil
	}
	shard := &report.Shard{Index: s.Index, Count: s.Count, Plan: append([]report.Unit{}, plan...)}
	var err error
	if shard.Harness, err = hash(harness); err != nil {
		return nil, err
	}
	shard.Flags, err = hash(flags)
	return shard, err
}

func hash(content any) (string, error) {
	data, err := json.Marshal(content)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]), err
}
