package relate

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
)

// Call is a real call of a function, on which Node and the compiled model have agreed.
type Call struct {
	Args   []value.Value
	Result value.Value
}

// bounds are the least that hold the arguments.
func (c Call) bounds() symbolic.Bounds {
	bounds := symbolic.Bounds{Size: 1, TextSize: 1}
	for pending := slices.Clone(c.Args); len(pending) > 0; pending = append(pending[1:], pending[0].Items...) {
		bounds.Size = max(bounds.Size, len(pending[0].Items))
		bounds.TextSize = max(bounds.TextSize, utf8.RuneCountInString(pending[0].Text))
	}
	return bounds
}

// CheckPinned runs both interpreters on unknowns that are assumed to be the arguments of a call. It reports
// whether they got through, and returns an error unless each gives the real result.
func (p *Prover) CheckPinned(goal Goal, call Call) (isUnderstood bool, err error) {
	s, stop := p.subjectOf(goal, everywhere)
	if stop != nil || !s.isPlain || p.program.Doubt(s.Decl) != nil {
		return false, nil
	}
	isAllowed := false
	for path := range p.newSearch(call.bounds()).Paths() {
		c := p.newComparison(path, s, modelRun{}, plainRun{})
		var isRight smt.Term
		stop := symbolic.Try(func() {
			for i, input := range c.inputs {
				pin(path, input, call.Args[i])
			}
			c.runModel()
			c.runScript(inductionFuel)
			real := constant(path, s.result, call.Result)
			isRight = c.agreement(script.Loosely).And(c.script.Agrees(real, c.actual[0], s.result, script.Loosely))
		})
		switch {
		case p.exhaustion(0, 0) != nil:
			return false, nil
		case stop != nil && stop.Reason == path.Impossible().Reason || p.solver.Check(smt.True, nil) == smt.Impossible:
		case stop != nil && stop.Kind != symbolic.Differs || c.script.Incomparable != "":
			isAllowed = true
		case stop != nil || p.solver.Check(isRight.Not(), nil) == smt.Possible:
			return false, fmt.Errorf("an interpreter allows another result (stop: %v)", stop)
		default:
			isAllowed, isUnderstood = true, true
		}
	}
	if !isAllowed {
		return false, fmt.Errorf("the interpreters rule the input out")
	}
	return isUnderstood, nil
}

// CheckConcrete runs the model on constants, and compares it with a getter of the module that makes the call.
func (p *Prover) CheckConcrete(goal Goal, call Call, getter string) (isUnderstood bool, err error) {
	s, stop := p.subjectOf(goal, everywhere)
	if stop != nil || !s.isPlain || p.program.Doubt(s.Decl) != nil {
		return false, nil
	}
	actual, stop := p.module.Export(getter, true)
	for path := range p.newSearch(call.bounds()).Paths() {
		c := p.newComparison(path, s, modelRun{}, plainRun{})
		if stop == nil {
			stop = symbolic.Try(func() {
				var args []symbolic.Value
				for i, t := range s.params {
					args = append(args, constant(path, t, call.Args[i]))
				}
				c.model.Enter(s.Decl, nil, args)
				for _, expected := range []symbolic.Value{c.model.Run()[0], constant(path, s.result, call.Result)} {
					if !path.Proves(c.script.Agrees(expected, actual, s.result, script.Loosely)) &&
						c.script.Incomparable == "" {
						panic(path.Differs("another result"))
					}
				}
			})
		}
		if stop != nil && (stop.Kind == symbolic.Differs || stop.Reason == path.Impossible().Reason) {
			return false, fmt.Errorf("on constants: %s", stop.Reason)
		}
	}
	return stop == nil, nil
}

type plainRun struct{ scriptRun }

func (plainRun) Computes(*tree.Node, smt.Term)      {}
func (plainRun) Decides(*tree.Node, smt.Term, bool) {}

func variantOf(t *symbolic.Type, v value.Value) int {
	switch {
	case t.Kind != value.Optional:
		return v.Tag
	case len(v.Items) == 0:
		return 1 - t.Some()
	}
	return t.Some()
}

func constant(p *symbolic.Path, t *symbolic.Type, v value.Value) symbolic.Value {
	switch {
	case t.Unsupported != "" || t.Kind == value.Function:
		panic(p.Stuck("a value that has no constant"))
	case t.Kind == value.Bool:
		return symbolic.Bool{Term: smt.Bool(v.Tag == 1)}
	case t.Kind == value.Int:
		return symbolic.Int{Term: smt.Big(v.Int)}
	case t.Kind == value.Char:
		return p.Text(v.Text).Parts[0].Item
	case t.Kind == value.String:
		return p.Text(v.Text)
	case t.Kind == value.Seq:
		var items symbolic.Seq
		for _, item := range v.Items {
			items = items.Append(constant(p, t.Elem, item))
		}
		return items
	case t.Kind == value.Set || t.Kind == value.Map:
		var table symbolic.Table
		for _, entry := range entries(t, v) {
			table = table.Put(constant(p, t.Key, entry[0]), constant(p, t.Elem, entry[len(entry)-1]))
		}
		return table
	}
	data := symbolic.Data{Decl: t.Decl, Variant: variantOf(t, v)}
	for i, field := range t.Variants[data.Variant].Fields {
		data.Fields = append(data.Fields, constant(p, field.Type, v.Items[i]))
	}
	return data
}

func entries(t *symbolic.Type, v value.Value) [][]value.Value {
	if t.Kind == value.Map {
		return slices.Collect(slices.Chunk(v.Items, 2))
	}
	return slices.Collect(slices.Chunk(v.Items, 1))
}

// pin tells the solver the value of an unknown.
func pin(p *symbolic.Path, u symbolic.Unknown, v value.Value) {
	switch t := u.Type; {
	case t.IsPrimitive():
		p.Assume(p.ID(u, t).Equals(p.ID(constant(p, t, v), t)))
	case t.Kind == value.Function:
		panic(p.Stuck("a function"))
	case t.Kind == value.Seq || t.Kind == value.Set || t.Kind == value.Map:
		items, _ := p.Open(u).(symbolic.Seq)
		table, isTable := p.Open(u).(symbolic.Table)
		if isTable {
			items = p.Keys(table)
		}
		p.Assume(p.Len(items).Equals(smt.Int(len(entries(t, v)))))
		for i, entry := range entries(t, v) {
			key := p.Item(items, smt.Int(i)).(symbolic.Unknown)
			if pin(p, key, entry[0]); t.Kind == value.Map {
				pin(p, p.ValueOf(table, key).(symbolic.Unknown), entry[1])
			}
		}
	default:
		variant := variantOf(t, v)
		if p.Assume(p.Is(u, variant)); t.Kind == value.Optional && len(v.Items) == 0 &&
			t.Admits(value.Spelling(v.Tag)) {
			p.Assume(p.IsSpelled(u, value.Spelling(v.Tag)))
		}
		for i := range t.Variants[variant].Fields {
			pin(p, u.Field(variant, i), v.Items[i])
		}
	}
}
