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
		suspect: func(f *finding) bool {
			return f.Category == report.OptionalPresence || f.diverges() && f.inInput(respellable(value.Undefined, value.Omitted))
		},
		test: func(f *finding) evidence {
			if f.Category != report.OptionalPresence && f.respell(value.Undefined, value.Omitted) != vanishes {
				return evidence{}
			}
			return evidence{strength: firm, observation: "A property set to undefined gives another result than one that is left out, and the model has one value for both."}
		},
		advice: "Read the property with `??` in place of a spread or `in`, or turn on exactOptionalPropertyTypes.",
	},
	{
		label:   "default-parameter",
		suspect: func(f *finding) bool { return f.diverges() && (f.defaulted() != nil || f.has(construct.CalleeDefault)) },
		test: func(f *finding) evidence {
			c := f.defaulted()
			if c == nil {
				return f.blame(fitsIf(f.inInput(spelled(value.Undefined))), construct.CalleeDefault, "gives a parameter a default, which the model ignores.")
			}
			observation := fmt.Sprintf("%s is undefined, so JavaScript gives it its default, which the model ignores.", c.Detail)
			return evidence{fitting, observation, c.Line}
		},
		advice: "Drop the default from the signature and apply it in the body with `??`.",
	},
	{
		label: "null-vs-undefined",
		suspect: func(f *finding) bool {
			return f.diverges() && (f.inInput(spelled(value.Null)) || f.defaulted() == nil && f.inInput(respellable(value.Undefined, value.Null)))
		},
		test: func(f *finding) evidence {
			from, to := value.Null, value.Undefined
			if !f.inInput(spelled(from)) {
				from, to = to, from
			}
			if f.respell(from, to) != vanishes {
				return evidence{}
			}
			observation := fmt.Sprintf("The difference goes away when %s becomes %s. The model has one value for both.", from, to)
			return evidence{firm, observation, f.line(construct.AbsenceTest)}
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

func (f *finding) respell(from, to value.Spelling) outcome {
	return f.retry(func(t *value.Type, v *value.Value) {
		isOtherValue := t.TellsNull() && (from == value.Null || to == value.Null)
		if spelled(from)(t, v) && !isOtherValue {
			v.Tag = int(to)
		}
	})
}

// defaulted returns the default that this input sets off, if any.
func (f *finding) defaulted() *manifest.Construct {
	for at, c := range f.Target.Constructs {
		if c.Kind != construct.DefaultValue {
			continue
		}
		for i := range f.Args {
			param := f.Target.Params[i]
			t, v := &f.Types[param.Type], &f.Args[i]
			if param.Name == c.Detail && (spelled(value.Undefined)(t, v) || spelled(value.Omitted)(t, v)) {
				return &f.Target.Constructs[at]
			}
		}
	}
	return nil
}
