package manifest

import (
	"cmp"
	"fmt"
	"strings"

	"xcheck/driver/data/report"
)

// Verification is what the solver said on the machine that built the harness.
type Verification struct {
	Format int `json:"format"`
	// Key is a hash of the options under which Dafny ran, so that a rebuild can keep the answer.
	Key string `json:"key"`
	// Merged is set when the folder comes from a merge of two builds, which Dafny has not seen.
	Merged  bool `json:"-"`
	Skipped bool `json:"skipped,omitempty"` // --no-verify
	// Unproved holds, by target, the first proof that it depends on and that did not succeed.
	Unproved map[string]Unproved `json:"unproved,omitempty"`
}

// Proves reports whether Dafny has proved all that a target rests on.
func (v *Verification) Proves(target string) bool {
	if v == nil {
		return false
	}
	_, failed := v.Unproved[target]
	return !failed && !v.Skipped && !v.Merged
}

// Unproved is a proof that did not succeed.
type Unproved struct {
	Symbol     string `json:"symbol"`
	TimedOut   bool   `json:"timedOut,omitempty"`   // the solver gave up
	Trusted    bool   `json:"trusted,omitempty"`    // the author has switched it off, with {:verify false}
	PassedOver bool   `json:"passedOver,omitempty"` // a filter or {:only} kept Dafny from it
	Message    string `json:"message"`              // after FILE(line,column)
	Rejected   bool   `json:"rejected,omitempty"`   // it does not resolve, or mentions something that does not
	Origin     Origin `json:"origin,omitzero"`
}

// Origin is where in the source an error in a generated model comes from.
type Origin struct {
	Location report.Location `json:"location,omitzero"`
	Remedy   string          `json:"remedy,omitempty"` // for the usual errors
}

// Explain puts what is known of the origin into the obstacle that reports the error.
func (o Origin) Explain(obstacle *report.Obstacle) {
	obstacle.Location, obstacle.NextStep = o.Location, cmp.Or(o.Remedy, obstacle.NextStep)
}

// Warning words a missing proof that does not stop the check. It is empty for one that does.
func (u Unproved) Warning() string {
	switch {
	case u.TimedOut:
		return fmt.Sprintf("The solver timed out on %s, so the model is not verified here.", u.Symbol)
	case u.Trusted:
		return fmt.Sprintf("%s is marked {:verify false}, so the model is not verified here.", u.Symbol)
	}
	return ""
}

// Obstacle returns the missing proof that keeps a target from being checked, or nil.
func (v *Verification) Obstacle(target string) *report.Obstacle {
	if v == nil {
		return nil
	}
	unproved, isUnproved := v.Unproved[target]
	if !isUnproved || unproved.Warning() != "" {
		return nil
	}
	obstacle := &report.Obstacle{
		ReasonCode: report.VerificationFailed,
		Reason:     fmt.Sprintf("Dafny could not prove %s: %s", unproved.Symbol, unproved.Message),
		NextStep:   "Repair the proof and build again, or build with --no-verify to compare with the unproved model.",
	}
	switch {
	case unproved.PassedOver:
		obstacle.Reason = fmt.Sprintf("Dafny did not try to prove all of %s: %s.", unproved.Symbol, unproved.Message)
		obstacle.NextStep = "Build again without that, or with --no-verify to compare with the unproved model."
	case unproved.Rejected:
		obstacle.Reason = fmt.Sprintf("Dafny rejects %s, or something that it mentions: %s", unproved.Symbol, unproved.Message)
		obstacle.NextStep = "Mend that line and build again."
	case strings.HasSuffix(unproved.Symbol, ".dfy"):
		obstacle.Reason = "Dafny rejects the model as a whole, so nothing in it is proved: " + unproved.Message
		obstacle.NextStep = "Mend the function at that line and build again, or build with --no-verify to check the others."
	}
	unproved.Origin.Explain(obstacle)
	return obstacle
}
