package cause

import (
	"fmt"
	"math"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// finding is one finding under diagnosis.
type finding struct {
	Subject
	Symptoms

	numbers []float64 // every `number` in the input, to the nearest double
	texts   []string  // every string in it

	// persisting is the latest failure on a changed input.
	persisting *Symptoms
	// inconclusive is set when an experiment spoke neither for nor against its cause.
	inconclusive bool
	// ordinary is the same failure on an input with fewer values from outside the model.
	ordinary *Symptoms
}

func (s Subject) examine(o Symptoms) *finding {
	f := &finding{Subject: s, Symptoms: o}
	f.eachPart(o.Args, func(t *value.Type, v *value.Value) {
		if isNumber(t) {
			f.numbers = append(f.numbers, v.AsDouble())
		} else if isText(t) {
			f.texts = append(f.texts, v.Text)
		}
	})
	return f
}

func isNumber(t *value.Type) bool { return t.Kind == value.Int && !t.BigInt || t.Kind == value.Real }

func isText(t *value.Type) bool { return t.Kind == value.String || t.Kind == value.Char }

// visitor may change the value that it is shown.
type visitor func(*value.Type, *value.Value)

func (f *finding) eachPart(args []value.Value, visit visitor) {
	for i := range args {
		f.walk(f.Target.Params[i].Type, &args[i], visit)
	}
}

// walk is Table.Walk without the paths, which Sort cannot afford.
func (f *finding) walk(id value.ID, v *value.Value, visit visitor) {
	if id == value.NoID || v.Tag == value.Foreign {
		return
	}
	t := &f.Types[id]
	visit(t, v)
	if t.Kind == value.Real {
		return
	}
	for i := range v.Items {
		f.walk(f.Types.Child(id, *v, i), &v.Items[i], visit)
	}
}

// inInput reports whether some part of the input passes the test.
func (f *finding) inInput(test func(*value.Type, *value.Value) bool) bool {
	found := false
	f.eachPart(f.Args, func(t *value.Type, v *value.Value) { found = found || test(t, v) })
	return found
}

func (f *finding) anyNumber(test func(float64) bool) bool {
	return slices.ContainsFunc(f.numbers, test)
}

func (f *finding) reaches(magnitude float64) bool {
	return f.anyNumber(func(n float64) bool { return math.Abs(n) >= magnitude && !math.IsInf(n, 0) })
}

// diverges reports whether JavaScript computed something else than was proved.
func (f *finding) diverges() bool {
	return f.Category == report.ResultMismatch || f.Category == report.RuntimeThrew ||
		f.Category == report.RuntimeTimeout || f.Category == report.PostconditionViolation
}

// differing returns the first place at which the results differ, if its type passes the test.
func (f *finding) differing(test func(*value.Type) bool) *value.Difference {
	d := f.Difference
	if f.Category != report.ResultMismatch || d == nil || d.Runtime.Tag == value.Foreign || !test(&f.Types[d.Type]) {
		return nil
	}
	return d
}

// outcome is what became of a finding when its input was changed.
type outcome int

const (
	inconclusive outcome = iota
	persists
	vanishes
	// moves means that the two sides agree, but on another result, perhaps by another path.
	moves
)

// retry changes parts of the input. The finding counts as gone only if the model's result
// changed in just the same way, since otherwise the function may simply have taken another path.
func (f *finding) retry(change visitor) outcome {
	args := value.CloneAll(f.Args)
	f.eachPart(args, change)
	for i := range args {
		f.Types.Dedupe(f.Target.Params[i].Type, &args[i])
	}
	expected := f.Model.Clone()
	again, accepted := f.Experiments.Observe(args)
	result := f.judge(again, accepted)
	if result == persists {
		f.persisting = &again
	}
	f.inconclusive = f.inconclusive || result == inconclusive
	if result != vanishes || f.Category.Check() == report.Contract {
		return result
	}
	f.walk(f.Target.Result, &expected, change)
	if !f.Types.Equal(f.Target.Result, expected, again.Model) {
		f.inconclusive = true
		return moves
	}
	return vanishes
}

// judge lets a lesser finding remain, since the graver one hid it before.
func (f *finding) judge(again Symptoms, accepted bool) outcome {
	switch {
	case !accepted:
		return inconclusive
	case (&finding{Symptoms: again}).diverges():
		return persists
	}
	return vanishes
}

// construct returns the first construct of the first of the kinds that the target has.
func (f *finding) construct(kinds ...string) *manifest.Construct {
	for _, kind := range kinds {
		i := slices.IndexFunc(f.Target.Constructs, func(c manifest.Construct) bool { return c.Kind == kind })
		if i >= 0 {
			return &f.Target.Constructs[i]
		}
	}
	return nil
}

func (f *finding) has(kinds ...string) bool { return f.construct(kinds...) != nil }

// mayHave serves causes that an experiment can show. A hand-written model lists no constructs.
func (f *finding) mayHave(kind string) bool { return len(f.Target.Constructs) == 0 || f.has(kind) }

// line is that of the construct, or 0 if there are none or several to choose from.
func (f *finding) line(kinds ...string) int {
	first := f.construct(kinds...)
	if first == nil || slices.ContainsFunc(f.Target.Constructs, func(c manifest.Construct) bool {
		return c.Kind == first.Kind && c.Line != first.Line
	}) {
		return 0
	}
	return first.Line
}

// blame quotes a construct. what continues the sentence that starts with its line.
func (f *finding) blame(level strength, kind, what string) evidence {
	c := f.construct(kind)
	switch {
	case c == nil && level == firm:
		return evidence{strength: firm, observation: "The function " + what}
	case c == nil:
		return evidence{}
	}
	return evidence{level, fmt.Sprintf("Line %d (`%s`) %s", c.Line, c.Detail, what), c.Line}
}

// fitsIf is fitting when the witness has what a construct needs, and else possible.
func fitsIf(witnessed bool) strength {
	if witnessed {
		return fitting
	}
	return possible
}
