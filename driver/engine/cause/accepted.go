package cause

import "slices"

// Allows reports whether a failure may have one of the given causes. It is false only when each of
// them is impossible for the failure, or an experiment on it speaks against that cause.
func (s Subject) Allows(o Symptoms, labels []string) bool {
	if slices.Contains(labels, Unexplained) && s.Diagnose(o).Cause == Unexplained {
		return true
	}
	for _, c := range causes {
		if !slices.Contains(labels, c.label) {
			continue
		}
		f := s.examine(o)
		if !c.suspect(f) {
			continue
		}
		if c.test(f).strength > none || f.inconclusive {
			return true
		}
		// The input may have had this fault and another, which is all that is left after the experiment.
		others := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == c.label })
		if f.persisting != nil && s.Allows(*f.persisting, others) {
			return true
		}
	}
	return false
}

// NeedsRerun reports whether a cause shows only when the failure is run again in a new process.
func NeedsRerun(label string) bool {
	return label == nondeterminism || label == hiddenState || label == sharedResult
}
