package job

import "xcheck/driver/data/report"

const (
	// casesPerLane is enough for guidance to pay off, and for a lane to outweigh starting Node.
	casesPerLane = 1_000_000
	maxLanes     = 32
	timedLanes   = 4
	// provedCases are enough to catch the prover out, and to meet what a proof assumes away, such as a full stack.
	provedCases = 2000
)

// Budget returns the number of cases to sample.
func (s Settings) Budget() int {
	if s.Cases == 0 {
		return DefaultCases
	}
	return s.Cases
}

// longSearch cases repay the start of a process, and the optimisation of all the code that they run.
const longSearch = 200_000

// IsBrief reports whether a search is too short for that.
func (s Settings) IsBrief() bool { return s.Budget() < longSearch && s.Time == 0 }

// CasesFor returns the number of cases that one check samples. By default a proof stands in for most of
// them. One that holds only while integers stay safe leaves it to the main check to find where they do not.
func (j *Job) CasesFor(check report.Check) int {
	isSettled := j.Proved == report.Equal || j.Proved == report.EqualWhileSafe && check != j.MainCheck()
	if isSettled && j.Settings.Cases == 0 && !j.Settings.SignedZero {
		return provedCases
	}
	return j.Settings.Budget()
}

// LaneCount returns how many independent searches make up the job. It never depends on the machine.
func (j *Job) LaneCount() int {
	switch {
	case j.Replay != nil || j.Overflows != nil || j.Mutants != nil || len(j.Target.Params) == 0:
		return 1
	case j.Settings.Time > 0:
		return timedLanes
	}
	return min(max(j.Settings.Budget()/casesPerLane, 1), maxLanes)
}
