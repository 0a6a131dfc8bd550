package cause

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// objectCauses come from the model's collections and records, which are plain values.
var objectCauses = []cause{
	{
		label: "prototype-key",
		suspect: func(f *finding) bool {
			// `in` on an array is wrong for other keys too, and has a cause of its own.
			return f.diverges() && slices.ContainsFunc(f.texts, isInherited) && (!f.has(construct.ArrayIn) || f.has(construct.RecordLookup))
		},
		test: func(f *finding) evidence {
			// A name that the function spells out is one that it treats specially.
			renamed := func(text string) bool { return isInherited(text) && !slices.Contains(f.Target.Literals.Strings, text) }
			at := slices.IndexFunc(f.texts, renamed)
			if at < 0 || f.retry(func(t *value.Type, v *value.Value) {
				if isText(t) && renamed(v.Text) {
					last := len(v.Text) - 1
					v.Text = v.Text[:last] + string(rune(v.Text[last]+1)) // as long, and next in order
				}
			}) != vanishes {
				return evidence{}
			}
			observation := fmt.Sprintf("The difference goes away when %q, which every object inherits, becomes an ordinary key.", f.texts[at])
			return evidence{firm, observation, f.line(construct.RecordLookup)}
		},
		advice: "Keep such entries in a Map, which inherits no keys.",
	},
	{
		label:   "object-identity",
		suspect: func(f *finding) bool { return f.diverges() && f.mayHave(construct.IdentityTest) },
		test: func(f *finding) evidence {
			const what = "compares objects by identity in JavaScript, and by contents in the model."
			if f.hasTwoObjects() && f.judge(f.Experiments.ObserveShared(f.Args)) == vanishes {
				return f.blame(firm, construct.IdentityTest, what+" The difference goes away when equal objects become one.")
			}
			return f.blame(possible, construct.IdentityTest, what)
		},
		advice: "Compare the fields, or key the collection by a string or number that identifies the object.",
	},
	{
		label:   "live-iteration",
		suspect: uses(construct.LiveIteration),
		test: func(f *finding) evidence {
			return f.blame(fitsIf(f.Category == report.RuntimeTimeout), construct.LiveIteration,
				"changes the collection that the loop walks. JavaScript visits the changes, and the model walks a snapshot.")
		},
		advice: "Loop over a copy, as in `for (const x of [...items])`.",
	},
	{
		label:   "aliasing",
		suspect: func(f *finding) bool { return uses(construct.AliasedUpdate)(f) && f.Category != report.RuntimeTimeout },
		test:    blames(possible, construct.AliasedUpdate, "changes an object that has another name too. JavaScript changes it for both, and the model for one."),
		advice:  "Copy the object before changing it, as in `[...items]`.",
	},
	{
		label:   "closure-capture",
		suspect: uses(construct.CapturedVariable),
		test:    blames(possible, construct.CapturedVariable, "assigns to a variable that a closure has captured. JavaScript's closure sees the new value, and the model's the old."),
		advice:  "Capture a `const`, or pass the value as an argument.",
	},
	{
		label:   "array-in-operator",
		suspect: uses(construct.ArrayIn),
		test:    blames(possible, construct.ArrayIn, "uses `in` on an array, which tests the indices in JavaScript and the elements in the model."),
		advice:  "Use `includes`.",
	},
	{
		label:   "numeric-key",
		suspect: uses(construct.NumericKeys),
		test:    blames(possible, construct.NumericKeys, "walks the keys of an object, which are strings in JavaScript and numbers in the model."),
		advice:  "Use a Map, which keeps number keys.",
	},
	{
		label:   "map-as-record",
		suspect: uses(construct.ContainerCast),
		test:    blames(possible, construct.ContainerCast, "treats a Map and a plain object as one, which they are only in the model."),
		advice:  "Drop the cast, and keep to a Map or to a Record throughout.",
	},
}

// hasTwoObjects reports whether the input has anything to share.
func (f *finding) hasTwoObjects() bool {
	objects := 0
	return f.inInput(func(t *value.Type, _ *value.Value) bool {
		if t.Kind == value.Seq || t.Kind == value.Tuple || t.Kind == value.Set || t.Kind == value.Map || t.Kind == value.Data && t.Form != value.Enum {
			objects++
		}
		return objects > 1
	})
}

var inherited = strings.Fields(`__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString
	toString valueOf __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__`)

func isInherited(key string) bool { return slices.Contains(inherited, key) }
