package relate_test

import (
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"xcheck/codegen/proof"
	"xcheck/codegen/workflow/mutate"
	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
	"xcheck/js/bundle"
	"xcheck/numeric"
)

func TestNoMutantThatNodeTellsApartIsProved(t *testing.T) {
	enterProject(t)
	// With small integers, no mutant is caught only because it overflows.
	flags := config.Options{Cases: 300, MaxInt: new(numeric.IntOf(1e4))}
	provers := map[string]*proof.Prover{}
	var caught, refuted, located int
	for _, result := range must(mutate.Run(t.Context(),
		schedule.Options{Scope: schedule.All, Jobs: 1, Flags: flags})).Results {
		for _, mutant := range result.Mutants {
			tasks := functions(schedule.Options{Paths: []string{result.Source}, Only: result.Target}).Tasks
			if mutant.Status == job.Survived || len(tasks) == 0 {
				continue
			}
			task, source := tasks[0], tasks[0].Source
			if provers[source.Name] == nil {
				provers[source.Name] = open(t, source, modelOf(t, source))
			}
			text := string(must(os.ReadFile(source.Path)))
			source.Edits = []bundle.Edit{
				{Start: offsetOf(text, mutant.Start), End: offsetOf(text, mutant.End),
					Text: "(" + mutant.Replacement + ")"},
			}
			answer := prove(provers[source.Name], task)
			if answer.Equivalence.IsProof() || strings.Contains(answer.Reason, "fault in xcheck") {
				t.Errorf("%s with `%s` for `%s` is %s, although %s gives %s. %s",
					result.Target, mutant.Replacement, mutant.Original, answer.Equivalence, mutant.Call, mutant.Result,
					answer.Reason)
			}
			caught++
			if found := replay(t, task, answer); found != nil {
				refuted++
				if found.Line >= mutant.Start.Line && found.Line <= mutant.End.Line {
					located++
				} else if testing.Verbose() {
					t.Logf("at line %d: %s:%d `%s` for `%s`", found.Line, result.Target, mutant.Line,
						mutant.Replacement, mutant.Original)
				}
			} else if testing.Verbose() {
				t.Logf("not refuted: %s:%d `%s`: %s %s", result.Target, mutant.Line, mutant.Replacement,
					answer.Equivalence, answer.Reason)
			}
		}
	}
	t.Logf("Node tells %d mutants apart. The solver refutes %d, and names the mutant's line for %d.", caught, refuted,
		located)
	if refuted <= caught*8/10 {
		t.Error("it refutes too few")
	}
}

// replay returns the place that goes with the solver's first input on which a task has a finding. Without
// -project it takes the solver's word, since each replay starts Node.
func replay(t *testing.T, task *schedule.Task, answer proof.Result) *report.Location {
	if *otherProject != "" && answer.Inputs != nil {
		plan := functions(schedule.Options{Paths: []string{task.Source.Path}, Only: task.Target.Name})
		plan.Tasks = []*schedule.Task{task}
		plan.Load(t.Context())
	}
	for _, input := range answer.Inputs {
		j := task.Job
		j.Replay, j.Settings.Timeout = &job.Case{Category: report.ResultMismatch, Args: input.Args},
			4*job.ShortestTimeout
		if input.Expects != manifest.Overflow &&
			(*otherProject == "" || task.Run(t.Context(), j, nil)[0].Findings != nil) {
			return &input.Location
		}
	}
	return nil
}

func offsetOf(text string, place mutate.Place) int {
	lines := strings.SplitAfter(text, "\n")
	before := utf16.Decode(utf16.Encode([]rune(lines[place.Line-1]))[:place.Column-1])
	return len(strings.Join(lines[:place.Line-1], "")) + len(string(before))
}
