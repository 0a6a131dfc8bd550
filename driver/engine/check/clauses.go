package check

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// verdict is what a compiled ensures clause says of JavaScript's result.
type verdict uint8

const (
	holds verdict = iota
	isFalse
	// isFalseOfModel says that the model gives that very result, so the proof rests on a false assumption.
	isFalseOfModel
	unknown // the clause cannot run, or has no value here
	// needsIdentity says that it is false even of the model's own result, in a way that may depend on which
	// array or object is which. Values do not show that.
	needsIdentity
)

// askModel evaluates one compiled ensures clause. A result within the tolerance of the model's own is right.
func askModel(s *subject.Subject, clause int, args []value.Value, result value.Value) verdict {
	isTrue, isEvaluated := s.Machine.Ensures(clause, args, result)
	switch {
	case !isEvaluated || s.Target.Ensures[clause].Skipped != "":
		return unknown
	case isTrue:
		return holds
	}
	own, outcome := s.Machine.Run(args, rt.Options{})
	if outcome.Status != model.Done {
		return isFalse
	}
	isTrue, isEvaluated = s.Machine.Ensures(clause, args, own)
	isOwn, isProved := s.Differ(own, result) == nil, !s.Job.Unverified
	switch {
	case isTrue && isOwn:
		return holds
	case isTrue || !isEvaluated || !isProved:
		return isFalse
	case hasIdentity(s):
		return needsIdentity
	case isOwn && s.Target.ContractOnly == "":
		return isFalseOfModel
	}
	return isFalse
}

// hasIdentity reports whether the model takes or gives an array or an object.
func hasIdentity(s *subject.Subject) bool {
	roots := []value.ID{s.Target.Result}
	for _, param := range s.Target.Params {
		roots = append(roots, param.Type)
	}
	return slices.ContainsFunc(s.Types.Reach(roots...), func(id value.ID) bool {
		return s.Types[id].IsArray() || s.Types[id].Form == value.Class
	})
}

// breach is a clause that is false.
type breach struct {
	clause  int // from 1, and 0 for none
	verdict verdict
}

func (b breach) blame(f *Failure, text string) {
	f.Category, f.Clause, f.ClauseText = report.PostconditionViolation, b.clause, text
	f.BreaksOwnClause = b.verdict == isFalseOfModel
}
