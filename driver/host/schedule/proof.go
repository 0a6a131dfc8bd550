package schedule

// The prover's answer on a target gives the search its first inputs, and is then held to what the search finds.

import (
	"cmp"
	"fmt"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
)

// recallAnswers gives the tasks of one source the answers that `xcheck build` has stored, unless they have one.
func recallAnswers(tasks []*Task) {
	s := tasks[0].Source
	if s.Edits != nil || !stored.HasAnswers(s.Folder) {
		return
	}
	answers, err := stored.LoadAnswers(report.Relative(".", s.Folder), s.Manifest)
	for _, t := range tasks {
		switch {
		case t.Answer != nil || t.Job.Replay != nil || !t.Target.HasStoredAnswer():
		case err != nil:
			t.Obstacle = cmp.Or(t.Obstacle, obstacleOf(err))
		default:
			t.Answer = t.recallAnswer(answers)
		}
	}
}

func (t *Task) recallAnswer(answers *stored.Answers) *manifest.Answer {
	source := t.Source.shippedAs("")
	answer, isFound := answers.Find(answers.Basis(&t.Target, source.Fingerprint(source.ExportOf(t.Target))))
	why := ""
	switch {
	case t.deployed != "" || t.Export() != source.ExportOf(t.Target):
		why = "The build proves the source's own function. `xcheck prove` takes --runtime and --entry too."
	case t.Job.Unverified:
		why = "A proof needs a model that Dafny has proved here."
	case !isFound:
		why = "The harness holds no answer for today's code. Run `xcheck build`."
	default:
		return new(answer.Placed(t.Source.Resolve))
	}
	// The inputs are still worth trying, although their lines may be of other code.
	inputs := answer.Placed(func(string) string { return "" }).Inputs
	return &manifest.Answer{Equivalence: report.Undecided, Proof: report.Proof{Reason: why}, Inputs: inputs}
}

// solvedInputs returns those that are to be run as they are, and those for the search to build on.
func (t *Task) solvedInputs() (cases []job.Case, starts [][]jsvalue.Value) {
	for _, input := range cmp.Or(t.Answer, new(manifest.Answer)).Inputs {
		if input.Expects == manifest.NewBranch {
			starts = append(starts, input.Args)
		} else {
			cases = append(cases, job.Case{Category: report.ResultMismatch, Args: input.Args})
		}
	}
	return cases, starts
}

var (
	// comparisons are the categories in which JavaScript and the model got one input, and did not agree.
	comparisons = []report.Category{
		report.RuntimeTimeout, report.RuntimeThrew, report.ResultMismatch, report.OptionalPresence,
		report.InputMutation, report.ConsoleOutput,
	}
	// assumedAway are the causes that every proof leaves out, and overflows those that EqualWhileSafe does too.
	assumedAway = []string{"stack-depth", "negative-zero"}
	overflows   = []string{"integer-precision", "overflow-to-infinity"}
)

// Refutes reports whether a finding is a difference on an input of which an equivalence speaks.
func Refutes(e report.Equivalence, issue report.Issue) bool {
	return slices.Contains(comparisons, issue.Category) && !issue.Extreme &&
		!slices.Contains(assumedAway, issue.Cause) &&
		(e != report.EqualWhileSafe || !slices.Contains(overflows, issue.Cause))
}

// addProof puts the prover's answer into a verdict.
func (t *Task) addProof(target *report.Target) {
	// A proof stands if the search has too few inputs, and not if the module fails to load.
	lacksInputs := target.ReasonCode == report.NoAcceptedInput || target.ReasonCode == report.MostlySkipped ||
		target.ReasonCode == report.NoContract
	if t.Answer == nil || t.Distrust() != nil || target.Conclusion == report.NotChecked && !lacksInputs {
		return
	}
	answer := t.Answer.Placed(func(path string) string { return report.Relative(".", path) })
	target.Equivalence, target.Proof = answer.Equivalence, &answer.Proof
	var refuting []*report.Issue
	for i, issue := range target.Issues {
		// A proof says that a call ends, and not when.
		isSlow := answer.Equivalence.IsProof() && issue.Category == report.RuntimeTimeout
		if Refutes(answer.Equivalence, issue) && !isSlow {
			refuting = append(refuting, &target.Issues[i])
		}
	}
	if refuting == nil {
		return
	}
	// Without a cause, the finding may come of an overflow that only JavaScript has.
	isExplained := func(issue *report.Issue) bool { return issue.Cause != "unexplained" }
	if answer.Equivalence == report.Equal ||
		answer.Equivalence.IsProof() && slices.ContainsFunc(refuting, isExplained) {
		target.Warnings = append(target.Warnings,
			"This function was proved equal to its model, and is not. That is a fault in xcheck: please report it.")
	}
	target.Equivalence, target.Proof = report.Differs, nil
	for _, issue := range refuting {
		t.nameParting(issue, answer.Inputs, len(refuting) == 1)
	}
}

// nameParting adds to a finding the line at which the two sides part on the solver's input. The search shrinks
// that input, so a target's only finding need not have the very same one.
func (t *Task) nameParting(issue *report.Issue, inputs []manifest.SolvedInput, isOnly bool) {
	at := slices.IndexFunc(inputs, func(input manifest.SolvedInput) bool {
		return input.Expects != manifest.NewBranch && slices.EqualFunc(input.Args, issue.Args, jsvalue.Equal)
	})
	if at < 0 && isOnly && !slices.Contains(overflows, issue.Cause) {
		at = slices.IndexFunc(inputs, func(input manifest.SolvedInput) bool {
			return input.Expects == manifest.Difference
		})
	}
	if at < 0 || inputs[at].Location.File == "" {
		return
	}
	place := inputs[at].Location
	issue.Diagnosis += fmt.Sprintf(" The solver sees the two sides part at %s:%d.", place.File, place.Line)
	if place.File == t.Source.Name && issue.Line == t.Target.Line {
		issue.Line = place.Line
	}
}
