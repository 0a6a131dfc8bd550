package job

import (
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// AcceptedWitness is an unexplained finding that xcheck.toml accepts. As long as its input fails in the
// same way, it excuses the failures that take all of that input's branches.
type AcceptedWitness struct {
	// ID is what the issues that it excuses have as their AcceptedWitness.
	ID       string          `json:"id,omitempty"`
	Category report.Category `json:"category,omitempty"`

	Args        []jsvalue.Value `json:"args"`
	RuntimeArgs []jsvalue.Value `json:"runtimeArgs,omitempty"`
	// Result is what JavaScript returned, for a function that did.
	Result *jsvalue.Value `json:"result,omitempty"`
}
