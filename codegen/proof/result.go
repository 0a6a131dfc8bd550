package proof

import (
	"fmt"

	"xcheck/codegen/proof/relate"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
)

// Result is an Answer with the detail that only `xcheck prove` shows.
type Result struct {
	manifest.Answer
	// IsVacuous is set where no input meets the preconditions.
	IsVacuous bool
	// IsExhausted is set where more effort might give a proof.
	IsExhausted bool
	// IsUnsupported is set where the function has something that the prover does not understand.
	IsUnsupported bool
	// Operations counts those that could make an unsafe integer, and Open lists the ones that may.
	Operations int
	Open       []Code
	// Unreached are the conditions that went only one way within the bounds.
	Unreached []Code
}

// Code is an expression of the JavaScript.
type Code struct {
	Text     string
	Location report.Location
}

var equivalences = map[relate.Kind]report.Equivalence{
	relate.Equal: report.Equal, relate.EqualWhileSafe: report.EqualWhileSafe,
	relate.EqualUpToSize: report.EqualUpToSize, relate.Unknown: report.Undecided,
}

var expectations = map[relate.Reason]manifest.Expectation{
	relate.Difference: manifest.Difference, relate.Guess: manifest.Anything, relate.Overflow: manifest.Overflow,
}

func unknown(reason string) (r Result) {
	r.Equivalence, r.Reason, r.IsUnsupported = report.Undecided, reason, true
	return r
}

func (p *Prover) word(r Request, o relate.Outcome) Result {
	code := func(nodes []*tree.Node) (all []Code) {
		for _, n := range nodes {
			all = append(all, Code{n.String(), r.Shipped.Locate(n.Offset)})
		}
		return all
	}
	result := Result{
		IsVacuous: o.IsVacuous, Operations: len(o.Operations), Open: code(o.MayOverflow), Unreached: code(o.Unreached),
	}
	result.Equivalence, result.Size = equivalences[o.Kind], o.Size
	if o.Obstacle != nil {
		result.Reason, result.Location = reasonOf(o), p.locate(r, o.Obstacle.At)
		result.IsExhausted = o.Obstacle.Kind == symbolic.Exhausted
		result.IsUnsupported = o.Obstacle.Kind == symbolic.Stuck && !o.IsVacuous
	}
	if o.Kind != relate.Unknown {
		result.Domain = domainOf(r, o)
	}
	if o.Kind != relate.Unknown && o.NeedsStack {
		result.Assumptions = []string{"the stack is deep enough, although a large input can exhaust it"}
	}
	for _, w := range o.Witnesses {
		result.Inputs = append(result.Inputs, manifest.SolvedInput{
			Expects: expectations[w.Reason], Args: p.spell(r, w.Args), Location: r.Shipped.Locate(w.Offset),
		})
	}
	return result
}

func (p *Prover) spell(r Request, args []value.Value) []jsvalue.Value {
	types, spelled := p.source.Manifest.Types, []jsvalue.Value{}
	for i, arg := range value.CloneAll(args) {
		types.Dedupe(r.Target.Params[i].Type, &arg)
		spelled = append(spelled, types.Formal(r.Target.Params[i].Type, arg))
	}
	return spelled
}

func reasonOf(o relate.Outcome) string {
	switch stop := o.Obstacle; {
	case o.IsVacuous:
		return "No input meets its requires."
	case stop.Kind == symbolic.Exhausted:
		return "The proof ended at " + stop.Reason + "."
	case stop.Kind == symbolic.Differs:
		return "The solver could not rule out " + stop.Reason + "."
	case stop.At.InModel:
		return "A proof cannot follow the model through " + stop.Reason + "."
	}
	return "A proof cannot follow the JavaScript through " + o.Obstacle.Reason + "."
}

func domainOf(r Request, o relate.Outcome) string {
	domain := "all inputs of safe integers"
	if r.MaxInt != nil {
		domain = fmt.Sprintf("all inputs of integers within ±%v", r.MaxInt)
	}
	if o.Kind == relate.EqualUpToSize {
		rounds := symbolic.Bounds{Size: o.Size}.Rounds()
		domain += fmt.Sprintf(", up to a length of %d and %d rounds of a loop or recursion", o.Size, rounds)
	}
	if o.MayOverflow != nil {
		domain += ", while what it computes stays safe"
	}
	return domain
}
