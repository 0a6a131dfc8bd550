package report

// Shard says which share of a larger run a Run is, so that a merge can tell when shares are
// missing, repeated or from different runs.
type Shard struct {
	Index   int    `json:"index"` // from 0
	Count   int    `json:"count"`
	Harness string `json:"harness"` // a hash of the harness
	Flags   string `json:"flags"`   // a hash of the settings that shape verdicts
	Plan    []Unit `json:"plan"`    // the targets of all shards, in the order of the report
	// UnusedExceptions matched nothing in this shard. Another shard may have used them.
	UnusedExceptions []string `json:"unusedExceptions,omitempty"`
}

// Unit names one Target of a Run: a function, or the placeholder of a source that failed.
type Unit struct {
	Source string `json:"source"` // as in Report.Source
	Target string `json:"target"`
}
