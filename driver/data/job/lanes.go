package job

const (
	// casesPerLane is enough for guidance to pay off, and for a lane to outweigh starting Node.
	casesPerLane = 1_000_000
	maxLanes     = 32
	timedLanes   = 4
)

// Budget returns the number of cases to sample.
func (s Settings) Budget() int {
	if s.Cases == 0 {
		return DefaultCases
	}
	return s.Cases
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
