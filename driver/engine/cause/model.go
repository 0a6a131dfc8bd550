package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// modelCauses come from what only a hand-written model can say.
var modelCauses = []cause{
	{
		label: "aliased-arguments",
		suspect: func(f *finding) bool {
			return len(f.Args) > 0 && slices.ContainsFunc(f.Target.Aliases, func(a manifest.Alias) bool { return f.Target.Passed(a.Param, f.Args) != a.Param })
		},
		test: func(f *finding) evidence {
			apart := value.CloneAll(f.Args)
			var name string
			for _, alias := range f.Target.Aliases {
				passed := f.Target.Passed(alias.Param, f.Args)
				if passed != alias.Param {
					apart[alias.Param], apart[alias.Choice], name = f.Args[passed].Clone(), value.Value{}, f.Target.Params[alias.Param].Name
				}
			}
			if f.judge(f.Experiments.Observe(apart)) != vanishes {
				return evidence{}
			}
			return evidence{strength: firm, observation: fmt.Sprintf("The difference goes away when %s is a copy, and not the same one.", name)}
		},
		advice: "Read from a copy, or require in the model that the two are different ones.",
	},
	{
		label: "missing-throw",
		suspect: func(f *finding) bool {
			return f.Category == report.ResultMismatch && f.Target.Throws && f.Model.Tag == value.Foreign
		},
		test:   settled("The model refuses this input, and JavaScript does not."),
		advice: "Throw where the model fails, or let the model accept the input.",
	},
}
