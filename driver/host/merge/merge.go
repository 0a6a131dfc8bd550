package merge

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// maxMissingNamed keeps the message on missing shards to a line.
const maxMissingNamed = 10

// Part is the run of one shard, with the name by which messages call it.
type Part struct {
	Name string
	Run  *report.Run
}

// Files merges the JSON reports at the paths.
func Files(paths []string) (*report.Run, error) {
	parts := make([]Part, len(paths))
	for i, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		run, err := report.Decode(manifest.Normalize(data))
		if err != nil {
			return nil, fmt.Errorf("%s cannot be merged: %w", path, err)
		}
		parts[i] = Part{path, run}
	}
	return Merge(parts)
}

// Merge returns the run that one machine would have given. The parts may come in any order,
// but must be every shard of one run, once each.
func Merge(parts []Part) (*report.Run, error) {
	parts, err := ordered(parts)
	if err != nil {
		return nil, err
	}
	j := joiner{reports: map[string]int{}, taken: map[report.Unit]bool{}}
	j.merged = report.Run{Schema: report.RunSchema, Reports: []report.Report{}, Narrowing: parts[0].Run.Narrowing, Unbuilt: parts[0].Run.Unbuilt}
	first := parts[0].Run.Shard
	for position, unit := range first.Plan {
		if err := j.take(parts[position%first.Count], unit); err != nil {
			return nil, err
		}
	}
	j.merged.UnusedExceptions = first.UnusedExceptions
	for _, part := range parts {
		if err := j.checkNothingLeft(part); err != nil {
			return nil, err
		}
		j.merged.UnusedExceptions = common(j.merged.UnusedExceptions, part.Run.Shard.UnusedExceptions)
	}
	j.merged.JavaScript, err = joinCoverage(parts)
	if err != nil {
		return nil, err
	}
	return &j.merged, nil
}

func common(a, b []string) []string {
	var both []string
	for _, item := range a {
		if slices.Contains(b, item) {
			both = append(both, item)
		}
	}
	return both
}

// ordered returns the parts by index, once they are known to make up one run.
func ordered(parts []Part) ([]Part, error) {
	if len(parts) == 0 {
		return nil, errors.New("there is no report to merge")
	}
	byIndex := map[int]Part{}
	for _, part := range parts {
		shard := part.Run.Shard
		if shard == nil {
			return nil, fmt.Errorf("%s is not a shard: it was not written by `xcheck run --shard I/N --json`", part.Name)
		}
		if shard.Index < 0 || shard.Index >= shard.Count || shard.Count > maxShards {
			return nil, fmt.Errorf("%s is damaged: there is no shard %d/%d", part.Name, shard.Index, shard.Count)
		}
		difference := mismatch(parts[0].Run.Shard, shard)
		if difference != "" {
			return nil, fmt.Errorf("%s and %s are not from one run: %s", parts[0].Name, part.Name, difference)
		}
		earlier, ok := byIndex[shard.Index]
		if ok {
			return nil, fmt.Errorf("shard %d/%d is repeated: %s and %s", shard.Index, shard.Count, earlier.Name, part.Name)
		}
		byIndex[shard.Index] = part
	}
	count := parts[0].Run.Shard.Count
	var missing []string
	for index := 0; index < count && len(missing) < maxMissingNamed; index++ {
		_, ok := byIndex[index]
		if !ok {
			missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(count))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("only %d of %d shards were given; missing: %s", len(parts), count, strings.Join(missing, ", "))
	}
	return slices.SortedFunc(slices.Values(parts), func(a, b Part) int {
		return cmp.Compare(a.Run.Shard.Index, b.Run.Shard.Index)
	}), nil
}

func mismatch(a, b *report.Shard) string {
	switch {
	case a.Count != b.Count:
		return fmt.Sprintf("one is of %d shards and the other of %d", a.Count, b.Count)
	case a.Harness != b.Harness:
		return "their harnesses differ"
	case !slices.Equal(a.Plan, b.Plan):
		return "they selected different targets, or ran in different directories"
	case a.Flags != b.Flags:
		return "their flags or their xcheck.toml differ"
	}
	return ""
}
