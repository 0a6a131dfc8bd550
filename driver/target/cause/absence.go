package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// absenceCauses come from the model's one None, which JavaScript spells in three ways.
var absenceCauses = []cause{
	{
		label: "explicit-undefined",
		suspect: func(q *inquiry) bool {
			return q.Category == report.OptionalPresence || q.diverges() && q.inInput(respellable(value.Undefined, value.Omitted))
		},
		test: func(q *inquiry) clue {
			if q.Category != report.OptionalPresence && q.respell(value.Undefined, value.Omitted) != vanishes {
				return clue{}
			}
			return clue{strength: firm, observation: "A property set to undefined gives another result than one that is left out, and the model has one value for both."}
		},
		advice: "Read the property with `??` in place of a spread or `in`, or turn on exactOptionalPropertyTypes.",
	},
	{
		label:   "default-parameter",
		suspect: func(q *inquiry) bool { return q.diverges() && (q.defaulted() != nil || q.has(construct.CalleeDefault)) },
		test: func(q *inquiry) clue {
			c := q.defaulted()
			if c == nil {
				return q.blame(fitsIf(q.inInput(spelled(value.Undefined))), construct.CalleeDefault, "gives a parameter a default, which the model ignores.")
			}
			observation := fmt.Sprintf("%s is undefined, so JavaScript gives it its default, which the model ignores.", c.Detail)
			return clue{fitting, observation, c.Line}
		},
		advice: "Drop the default from the signature and apply it in the body with `??`.",
	},
	{
		label: "null-vs-undefined",
		suspect: func(q *inquiry) bool {
			return q.diverges() && (q.inInput(spelled(value.Null)) || q.defaulted() == nil && q.inInput(respellable(value.Undefined, value.Null)))
		},
		test: func(q *inquiry) clue {
			from, to := value.Null, value.Undefined
			if !q.inInput(spelled(from)) {
				from, to = to, from
			}
			if q.respell(from, to) != vanishes {
				return clue{}
			}
			observation := fmt.Sprintf("The difference goes away when %s becomes %s. The model has one value for both.", from, to)
			return clue{firm, observation, q.line(construct.AbsenceTest)}
		},
		advice: "Test for both null and undefined, as `??` does, or let the type admit only one of them.",
	},
}

func spelled(spelling value.Spelling) func(*value.Type, *value.Value) bool {
	return func(t *value.Type, v *value.Value) bool {
		return t.Kind == value.Optional && len(v.Items) == 0 && v.Tag == int(spelling)
	}
}

func respellable(from, to value.Spelling) func(*value.Type, *value.Value) bool {
	return func(t *value.Type, v *value.Value) bool { return spelled(from)(t, v) && slices.Contains(t.Absent, to) }
}

func (q *inquiry) respell(from, to value.Spelling) outcome {
	return q.retry(func(t *value.Type, v *value.Value) {
		if spelled(from)(t, v) {
			v.Tag = int(to)
		}
	})
}

// defaulted returns the default that this input sets off, if any.
func (q *inquiry) defaulted() *manifest.Construct {
	for at, c := range q.Target.Constructs {
		if c.Kind != construct.DefaultValue {
			continue
		}
		for i := range q.Args {
			param := q.Target.Params[i]
			t, v := &q.Types[param.Type], &q.Args[i]
			if param.Name == c.Detail && (spelled(value.Undefined)(t, v) || spelled(value.Omitted)(t, v)) {
				return &q.Target.Constructs[at]
			}
		}
	}
	return nil
}
