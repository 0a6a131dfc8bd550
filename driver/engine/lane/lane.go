// Package lane is the work of a target's binary. It joins the stages of the engine, through which data
// flows one way: a campaign turns cases into failures, triage turns those into findings, and explain
// writes them as issues.
package lane

import (
	"cmp"
	"errors"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/explain"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/mutants"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/engine/triage"
)

// lane is one independent search of a target.
type lane struct {
	subject  *subject.Subject
	gate     policy.Gate
	spare    *runner.Spare
	progress func(cases int)
	result   job.LaneResult
	// isScreened says that an earlier check has found no endless loop among the first inputs.
	isScreened bool
}

// Run searches one lane. It calls progress with the cases done since the last call. With a spare, it
// may take over the Node process of an earlier lane, and leave one to the next.
func Run(program model.Program, j *job.Job, number int, spare *runner.Spare, progress func(cases int)) job.LaneResult {
	started := time.Now()
	defer execute.ServeExterns(program, j)()
	l := &lane{subject: subject.New(program, j, number), gate: policy.GateOf(j), spare: spare, progress: progress}
	l.result = job.LaneResult{Lane: number, Rejected: make([]int, len(j.Target.Requires))}
	// Where functions may change a state in place, an earlier one is not meant to be used again.
	l.subject.Machine.TakesLatestState = l.gate.MayAccept(report.InputMutation)
	err := l.run()
	if err != nil && !errors.As(err, &l.result.Obstacle) {
		l.result.Obstacle = &report.Obstacle{
			ReasonCode: report.WorkerFailed, Reason: err.Error(), NextStep: "Run again.",
		}
	}
	l.result.Seconds = time.Since(started).Seconds()
	return l.result
}

func (l *lane) run() (first error) {
	j := l.subject.Job
	if !l.subject.Space.Inhabited() {
		return &report.Obstacle{
			ReasonCode: report.NoAcceptedInput,
			Reason:     "A parameter's type has no finite value.",
			NextStep:   "Give the recursive type a variant or an optional field in which it ends.",
		}
	}
	l.subject.LearnFloors()
	switch {
	case j.Replay != nil:
		return l.replay(*j.Replay)
	case j.Overflows != nil:
		return l.replayOverflows()
	case j.Mutants != nil:
		return mutants.Run(l.subject, l.spare, &l.result, l.progress)
	}
	for _, name := range j.Checks() {
		l.result.Checks = append(l.result.Checks, name)
		err := l.runCheck(check.New(l.subject, name), policy.Attempt{})
		if err == nil {
			l.result.Completed = append(l.result.Completed, name)
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (l *lane) node(c *check.Check) execute.Node {
	return execute.Node{Subject: l.subject, Mode: c.Mode, Spare: l.spare}
}

// runCheck takes the cases of one check through all the stages. The error says why the check is not whole.
func (l *lane) runCheck(c *check.Check, attempt policy.Attempt) error {
	executor := execute.NewExecutor(l.node(c))
	defer executor.Release()
	examiner := triage.New(triage.NewLab(l.subject, c, l.gate, executor), l.result.Warn)
	search := campaign.New(campaign.Config{
		Subject: l.subject, Check: c, Gate: l.gate, Node: l.node(c), Examiner: examiner, Heir: executor,
		Result: &l.result, Progress: l.progress, Attempt: attempt, IsScreened: l.isScreened,
		Runaways: triage.NewRunaways(examiner),
	})
	failures, searchErr := search.Run()
	if l.subject.Job.Hunt != nil {
		l.result.WorkToFailure = []int{search.WorkToFailure()}
		return searchErr
	}
	l.isScreened = search.IsScreened

	findings, triageErr := examiner.Run(failures)
	// A further hang is not worth its wait where one is expected to fail the run.
	hasHung := failures.LostProcess && search.Stopper.ExpectsFailure()
	if searchErr == nil && triageErr == nil && !hasHung && l.mixes(c) {
		var mixed campaign.Failures
		mixed, searchErr = search.Mix()
		findings, triageErr = examiner.Run(mixed)
	}
	for _, f := range findings {
		finding := l.write(&f)
		if c.Compares && !failures.LostProcess && failures.Stop == nil {
			finding.Contrast = l.locate(c, &f)
		}
		l.result.Findings = append(l.result.Findings, finding)
	}

	err := errors.Join(searchErr, triageErr)
	if gap := search.Gap(); gap != nil {
		err = errors.Join(err, gap)
	}
	obstacle, isObstacle := errors.AsType[*report.Obstacle](err)
	wasStopped := isObstacle && obstacle.ReasonCode == report.SearchStopped
	next, isNeeded := search.Stopper.Again(job.AnyFails([]job.LaneResult{l.result}), wasStopped)
	if !isNeeded {
		return err
	}
	if next.OrdinaryOnly {
		l.result.Warn("Calls that hung or ended the process stopped the first search. A second one left out " +
			"extreme inputs, whose findings pass the gate.")
	}
	return l.runCheck(c, next)
}

// mixes reports whether a check goes on to calls that have company.
func (l *lane) mixes(c *check.Check) bool {
	j := l.subject.Job
	return j.KeepsState && !j.AsksAcceptance && l.subject.Lane == 0 && c.Name == j.MainCheck()
}

func (l *lane) write(f *triage.Finding) job.Finding {
	return job.Finding{Issue: explain.Issue(l.subject, f), Size: f.Rank.Parts, Standing: l.gate.Standing(f.ForGate())}
}

// contrastCases is how many inputs a witness is set against.
const contrastCases = 400

// locate returns, for a finding without a cause, the JavaScript that only its witness runs, if any.
func (l *lane) locate(c *check.Check, f *triage.Finding) *job.Contrast {
	s := l.subject
	canCount := !s.Target.Stale && s.Job.Runtime.Counting != nil
	if f.Diagnosis.Cause != cause.Unexplained || f.Seen.Event.IsCostly() || !canCount {
		return nil
	}
	var others []execute.Call
	for drawn := s.NewSearch(false); len(others) < contrastCases && drawn.Work() < campaign.LeastWork/50; {
		found := drawn.Next(nil)
		if found != nil {
			others = append(others, execute.Call{Args: found.Args, Result: found.Result})
		}
	}
	return l.node(c).Contrast(f.Seen.Call.Sent(), others)
}

func (l *lane) replay(saved job.Case) error {
	c := check.New(l.subject, saved.Category.Check())
	l.result.Checks = []report.Check{c.Name}
	executor := execute.NewExecutor(l.node(c))
	defer executor.Release()
	findings, err := triage.New(triage.NewLab(l.subject, c, l.gate, executor), l.result.Warn).Replay(saved)
	for _, f := range findings {
		l.result.Findings = append(l.result.Findings, l.write(&f))
	}
	if err == nil {
		l.result.Cases, l.result.Distinct, l.result.Completed = 1, 1, l.result.Checks
	}
	return err
}
