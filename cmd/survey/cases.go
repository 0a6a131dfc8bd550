package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/cause"
)

// The goals, as percentages.
const (
	leastSmallWitnesses = 90
	leastRightCauses    = 70
	mostWrongCauses     = 3
)

type casesCommand struct {
	Subject subject `embed:""`
	Seeds   int     `default:"1" help:"How many seeds to try, counting up from the default one."`
}

// scores are summed over the seeds.
type scores struct {
	found, clean, small, right, wrong, replayed ratio
}

func (c *casesCommand) Run() error {
	rows, err := readAnswers(filepath.Join(c.Subject.Dir, "expected.tsv"))
	if err != nil {
		return err
	}
	if _, err := c.Subject.build(); err != nil {
		return err
	}
	if err := c.configure(rows); err != nil {
		return err
	}
	var total scores
	for seed := job.DefaultSeed; seed < job.DefaultSeed+c.Seeds; seed++ {
		name := fmt.Sprintf("seed-%d.json", seed)
		result, _, err := c.Subject.run(name, "--config", c.Subject.path("xcheck.toml"), "--seed", strconv.Itoa(seed))
		if err != nil {
			return err
		}
		for _, row := range rows {
			for _, remark := range total.add(row, row.targetIn(result)) {
				fmt.Printf("seed %d: %s %s\n", seed, row.target, remark)
			}
		}
		if seed == job.DefaultSeed {
			if total.replayed, err = c.replay(name, result); err != nil {
				return err
			}
		}
	}
	return total.conclude()
}

// configure gives each target the flags of its row, so that one run serves them all.
func (c *casesCommand) configure(rows []answer) error {
	var overrides []map[string]any
	for _, row := range rows {
		override := map[string]any{"target": row.target, "signed-zero": row.cause == "negative-zero"}
		if row.isControl() {
			override["domain"] = "safe"
		} else if row.category == report.PostconditionViolation {
			override["checks"] = []report.Check{report.Contract}
		}
		overrides = append(overrides, override)
	}
	text, err := toml.Marshal(map[string]any{"override": overrides})
	return errors.Join(err, os.WriteFile(c.Subject.path("xcheck.toml"), text, 0o666))
}

func (c *casesCommand) replay(name string, first *report.Run) (replayed ratio, err error) {
	again, _, err := c.Subject.run("replay.json", "--replay", c.Subject.path(name))
	if err != nil {
		return replayed, err
	}
	ids := map[string]bool{}
	for _, target := range again.Targets() {
		for _, issue := range target.Issues {
			ids[issue.ID] = true
		}
	}
	for _, target := range first.Targets() {
		for _, issue := range target.Issues {
			replayed.add(ids[issue.ID])
			if !ids[issue.ID] {
				fmt.Printf("%s does not replay to %s\n", issue.Call, issue.ID)
			}
		}
	}
	return replayed, nil
}

// add scores one row, and says what fell short.
func (s *scores) add(row answer, target *report.Target) (remarks []string) {
	score := func(r *ratio, met bool, format string, args ...any) {
		r.add(met)
		if !met {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	if row.isControl() {
		score(&s.clean, target.Conclusion == report.NoIssue, "is not clean: %s", verdict(target))
		return remarks
	}
	issues := slices.DeleteFunc(slices.Clone(target.Issues), func(issue report.Issue) bool { return issue.Category != row.category })
	score(&s.found, len(issues) > 0, "has no %s: %s", row.category, verdict(target))
	if len(issues) == 0 {
		return remarks
	}
	at := slices.IndexFunc(issues, func(issue report.Issue) bool { return row.hasCause(issue.Cause) })
	issue := issues[max(at, 0)]
	score(&s.right, at >= 0, "has the cause %s for %s", issue.Cause, row.cause)
	s.wrong.add(at < 0 && issue.Cause != cause.Unexplained)
	witness := "[" + strings.Join(issue.ArgDisplays, ", ") + "]"
	score(&s.small, sizeOf(witness).atMost(sizeOf(row.witness)), "has the witness %s for %s", witness, row.witness)
	return remarks
}

func (s *scores) conclude() error {
	all := func(r ratio) bool { return r.met == r.of }
	var missed error
	for _, goal := range []struct {
		what string
		got  ratio
		met  bool
	}{
		{"faults found", s.found, all(s.found)},
		{"controls clean", s.clean, all(s.clean)},
		{"witnesses no larger than the known one", s.small, 100*s.small.met >= leastSmallWitnesses*s.small.of},
		{"right causes", s.right, 100*s.right.met >= leastRightCauses*s.right.of},
		{"wrong causes", s.wrong, 100*s.wrong.met <= mostWrongCauses*s.wrong.of},
		{"findings of the first seed that replay to their ID", s.replayed, all(s.replayed)},
	} {
		fmt.Printf("%s: %v\n", goal.what, goal.got)
		if !goal.met {
			missed = errors.Join(missed, fmt.Errorf("missed the goal for %s", goal.what))
		}
	}
	return missed
}
