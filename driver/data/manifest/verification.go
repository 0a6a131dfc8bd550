package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// Outcome is what became of a declaration's proof.
type Outcome string

// The outcomes, by how much they speak against a model.
const (
	Verified   Outcome = "verified"
	Untried    Outcome = "untried"    // Dafny has not seen today's text
	Unfinished Outcome = "unfinished" // the author has switched it off, or left a hole in it
	TimedOut   Outcome = "timedOut"   // the solver gave up, and found no error
	PassedOver Outcome = "passedOver" // a filter or {:only} kept Dafny from it
	Failed     Outcome = "failed"
	Rejected   Outcome = "rejected" // it does not resolve, or mentions something that does not
)

var outcomes = []Outcome{Verified, Untried, Unfinished, TimedOut, PassedOver, Failed, Rejected}

// IsWorseThan orders the outcomes.
func (o Outcome) IsWorseThan(other Outcome) bool {
	return slices.Index(outcomes, o) > slices.Index(outcomes, other)
}

// Proof is what Dafny said of one declaration.
type Proof struct {
	Symbol  string  `json:"symbol"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message,omitempty"` // after FILE(line,column)
	Origin  Origin  `json:"origin,omitzero"`
}

// Verification answers, for every command, whether a model is proved on today's text.
type Verification struct {
	// Key is a hash of the options under which Dafny ran, so that a rebuild can keep the answer.
	Key string
	// Unproved holds, by target, the worst of the proofs that it needs, unless that is Verified.
	Unproved map[string]Proof
	// Unneeded lists the proofs that are not Verified, and that no target needs.
	Unneeded []Proof
	// Pending is set where another build may settle some proof with no edit.
	Pending bool
}

// Judge applies the proofs of a manifest's declarations to its targets. A declaration that has no
// entry is Untried.
func Judge(m *Manifest, proofs map[string]Proof) *Verification {
	proofOf := func(name string) Proof { return cmp.Or(proofs[name], Proof{Symbol: name, Outcome: Untried}) }
	v, graph := &Verification{Unproved: map[string]Proof{}}, GraphOf(m.Declarations)
	isNeeded := map[string]bool{}
	for i, t := range m.Targets {
		worst := Proof{Outcome: Verified}
		for _, name := range m.ProofsOf(&m.Targets[i], graph) {
			isNeeded[name] = true
			if proof := proofOf(name); proof.Outcome.IsWorseThan(worst.Outcome) {
				worst = proof
			}
		}
		if worst.Outcome != Verified {
			v.Unproved[t.Name] = worst
		}
	}
	for _, d := range m.Declarations {
		proof := proofOf(d.Name)
		v.Pending = v.Pending || proof.Outcome == Untried || proof.Outcome == TimedOut
		if proof.Outcome != Verified && !isNeeded[d.Name] {
			v.Unneeded = append(v.Unneeded, proof)
		}
	}
	return v
}

// Proves reports whether Dafny has finished every proof that a target rests on or that speaks of it.
func (v *Verification) Proves(target string) bool { return v != nil && v.Obstacle(target) == nil }

// Obstacle explains why a target's model is not proved. It is nil for one that is.
func (v *Verification) Obstacle(target string) *report.Obstacle {
	if v == nil {
		return nil
	}
	proof, isOpen := v.Unproved[target]
	if !isOpen {
		return nil
	}
	return proof.Obstacle()
}

// Obstacle explains a proof that is not Verified.
func (p Proof) Obstacle() *report.Obstacle {
	name, isWhole := p.Symbol, strings.HasSuffix(p.Symbol, Outline)
	if isWhole {
		name = "the model"
	}
	o := &report.Obstacle{ReasonCode: report.VerificationFailed}
	switch {
	case p.Outcome == Untried:
		o.ReasonCode = report.NotVerified
		o.Reason = fmt.Sprintf("Dafny has not seen %s as it now stands: the harness was built with --no-verify, or merged from two branches.", name)
		o.NextStep = "Run `xcheck build`. If you verify elsewhere, say so with --no-verify or `no-verify = true` in xcheck.toml."
	case p.Outcome == Unfinished:
		o.ReasonCode = report.NotVerified
		o.Reason = fmt.Sprintf("The proof of %s is not finished: %s.", name, p.Message)
		o.NextStep = "Finish the proof, or own up to the assumption with {:axiom}. Then run `xcheck build`."
	case p.Outcome == TimedOut:
		o.ReasonCode = report.NotVerified
		o.Reason = fmt.Sprintf("Dafny did not finish the proof of %s: %s", name, p.Message)
		o.NextStep = "Run `xcheck build` with a higher --time-limit or --verify-timeout, or break the proof into lemmas."
	case p.Outcome == PassedOver:
		o.Reason = fmt.Sprintf("Dafny did not try to prove all of %s: %s.", name, p.Message)
		o.NextStep = "Build again without that."
	case isWhole:
		o.Reason = "Dafny rejects the model as a whole, so nothing in it is proved: " + p.Message
		o.NextStep = "Mend the function at that line and build again."
	case p.Outcome == Rejected:
		o.Reason = fmt.Sprintf("Dafny rejects %s, or something that it mentions: %s", name, p.Message)
		o.NextStep = "Mend that line and build again."
	default:
		o.Reason = fmt.Sprintf("Dafny could not prove %s: %s", name, p.Message)
		o.NextStep = "Repair the proof and build again."
	}
	p.Origin.Explain(o)
	return o
}

// Origin is the place to which an error in a model leads back: a line of the source where lsc wrote
// the model's, and otherwise the model's own.
type Origin struct {
	Location report.Location `json:"location,omitzero"`
	Remedy   string          `json:"remedy,omitempty"` // for the usual errors
}

// Explain puts what is known of the origin into the obstacle that reports the error.
func (o Origin) Explain(obstacle *report.Obstacle) {
	obstacle.Location, obstacle.NextStep = o.Location, cmp.Or(o.Remedy, obstacle.NextStep)
}
