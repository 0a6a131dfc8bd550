package cause

import (
	"fmt"
	"math"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// inquiry is one finding under diagnosis.
type inquiry struct {
	Subject
	Observation

	numbers []float64 // every `number` in the input, to the nearest double
	texts   []string  // every string in it

	// persisting is the latest failure on a changed input.
	persisting *Observation
	// ordinary is the same failure on an input with fewer values from outside the model.
	ordinary *Observation
}

func (s Subject) inquire(o Observation) *inquiry {
	q := &inquiry{Subject: s, Observation: o}
	q.eachPart(o.Args, func(t *value.Type, v *value.Value) {
		if isNumber(t) {
			q.numbers = append(q.numbers, v.AsDouble())
		} else if isText(t) {
			q.texts = append(q.texts, v.Text)
		}
	})
	return q
}

func isNumber(t *value.Type) bool { return t.Kind == value.Int && !t.BigInt || t.Kind == value.Real }

func isText(t *value.Type) bool { return t.Kind == value.String || t.Kind == value.Char }

// visitor may change the value that it is shown.
type visitor func(*value.Type, *value.Value)

func (q *inquiry) eachPart(args []value.Value, visit visitor) {
	for i := range args {
		q.walk(q.Target.Params[i].Type, &args[i], visit)
	}
}

// walk is Table.Walk without the paths, which Sort cannot afford.
func (q *inquiry) walk(id value.ID, v *value.Value, visit visitor) {
	if id == value.NoID || v.Tag == value.Foreign {
		return
	}
	t := &q.Types[id]
	if visit(t, v); t.Kind == value.Real {
		return
	}
	for i := range v.Items {
		q.walk(q.Types.Child(id, *v, i), &v.Items[i], visit)
	}
}

// inInput reports whether some part of the input passes the test.
func (q *inquiry) inInput(test func(*value.Type, *value.Value) bool) bool {
	found := false
	q.eachPart(q.Args, func(t *value.Type, v *value.Value) { found = found || test(t, v) })
	return found
}

func (q *inquiry) anyNumber(test func(float64) bool) bool {
	return slices.ContainsFunc(q.numbers, test)
}

func (q *inquiry) reaches(magnitude float64) bool {
	return q.anyNumber(func(n float64) bool { return math.Abs(n) >= magnitude && !math.IsInf(n, 0) })
}

// diverges reports whether JavaScript computed something else than was proved.
func (q *inquiry) diverges() bool {
	return q.Category == report.ResultMismatch || q.Category == report.RuntimeThrew ||
		q.Category == report.RuntimeTimeout || q.Category == report.PostconditionViolation
}

// differing returns the first place at which the results differ, if its type passes the test.
func (q *inquiry) differing(test func(*value.Type) bool) *value.Difference {
	d := q.Difference
	if q.Category != report.ResultMismatch || d == nil || d.Runtime.Tag == value.Foreign || !test(&q.Types[d.Type]) {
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
func (q *inquiry) retry(change visitor) outcome {
	args := value.CloneAll(q.Args)
	q.eachPart(args, change)
	for i := range args {
		q.Types.Dedupe(q.Target.Params[i].Type, &args[i])
	}
	expected := q.Model.Clone()
	again, accepted := q.Lab.Observe(args)
	result := q.judge(again, accepted)
	if result == persists {
		q.persisting = &again
	}
	if result != vanishes || q.Category.Check() == report.Contract {
		return result
	}
	if q.walk(q.Target.Result, &expected, change); !q.Types.Equal(q.Target.Result, expected, again.Model) {
		return moves
	}
	return vanishes
}

// judge lets a lesser finding remain, since the graver one hid it before.
func (q *inquiry) judge(again Observation, accepted bool) outcome {
	switch {
	case !accepted:
		return inconclusive
	case (&inquiry{Observation: again}).diverges():
		return persists
	}
	return vanishes
}

// construct returns the first construct of the first of the kinds that the target has.
func (q *inquiry) construct(kinds ...string) *manifest.Construct {
	for _, kind := range kinds {
		if i := slices.IndexFunc(q.Target.Constructs, func(c manifest.Construct) bool { return c.Kind == kind }); i >= 0 {
			return &q.Target.Constructs[i]
		}
	}
	return nil
}

func (q *inquiry) has(kinds ...string) bool { return q.construct(kinds...) != nil }

// mayHave serves causes that an experiment can show. A hand-written model lists no constructs.
func (q *inquiry) mayHave(kind string) bool { return len(q.Target.Constructs) == 0 || q.has(kind) }

// line is that of the construct, or 0 if there are none or several to choose from.
func (q *inquiry) line(kinds ...string) int {
	first := q.construct(kinds...)
	if first == nil || slices.ContainsFunc(q.Target.Constructs, func(c manifest.Construct) bool {
		return c.Kind == first.Kind && c.Line != first.Line
	}) {
		return 0
	}
	return first.Line
}

// blame quotes a construct. what continues the sentence that starts with its line.
func (q *inquiry) blame(level strength, kind, what string) clue {
	c := q.construct(kind)
	switch {
	case c == nil && level == firm:
		return clue{strength: firm, observation: "The function " + what}
	case c == nil:
		return clue{}
	}
	return clue{level, fmt.Sprintf("Line %d (`%s`) %s", c.Line, c.Detail, what), c.Line}
}

// fitsIf is fitting when the witness has what a construct needs, and else possible.
func fitsIf(witnessed bool) strength {
	if witnessed {
		return fitting
	}
	return possible
}
