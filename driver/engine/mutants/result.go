package mutants

import (
	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

// breaksContract also says which clause a failure breaks, unless it is a throw or a hang.
func breaksContract(s *subject.Subject, f *check.Failure) (clause string, breaks bool) {
	switch {
	case !f.Returned:
		return "", true
	case f.Clause > 0:
		return f.ClauseText, true
	case f.Category != report.ResultMismatch:
		return "", false
	}
	result, isValue := s.ModelValue(f.Runtime)
	if !isValue {
		return "the result's type", true
	}
	for i := range s.Target.Ensures {
		holds, evaluated := s.Machine.Ensures(i, f.Args, result)
		if evaluated && !holds {
			return s.Target.EnsuresText(i), true
		}
	}
	return "", false
}

func describe(s *subject.Subject, status job.MutantStatus, f *check.Failure, clause string) job.MutantResult {
	result := job.MutantResult{
		Status: status, Call: calltext.Of(s.Types, s.Target, f.Args), Clause: clause, Result: jsvalue.Display(f.Result),
	}
	if s.Target.ContractOnly == "" {
		result.ModelResult = s.Types.Display(s.Target.Result, f.Model)
	}
	switch {
	case f.Seen.Event.Has(runner.TimedOut) || f.Error == endlessMutant:
		result.Result = "no result in time"
	case !f.Returned:
		result.Result = "a throw of " + f.Error
	case f.Category == report.InputMutation:
		result.Result += ", with a change to " + f.Difference.Path
	}
	return result
}
