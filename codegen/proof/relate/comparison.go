package relate

import (
	"slices"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/model"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// comparison is one call of both sides on one path, made as `xcheck run` makes it.
type comparison struct {
	*symbolic.Path
	subject subject
	model   *model.Interpreter
	script  *script.Interpreter

	inputs []symbolic.Unknown
	passed []int // for each parameter, the input that it gets

	// Each side's result, followed by the parameters that the call may change.
	expected, actual []symbolic.Value
	fails            bool // the model's result is a failure, for which JavaScript must throw
}

func (p *Prover) newComparison(
	path *symbolic.Path, s subject, forModel model.Partner, forScript script.Partner,
) *comparison {
	c := &comparison{Path: path, subject: s, script: script.New(path, p.module, forScript)}
	c.model = model.New(path, p.program, forModel)
	for i, t := range s.params {
		c.inputs = append(c.inputs, symbolic.Unknown{Term: smt.Apply("input", smt.Int(i)), Type: t, Held: true})
	}
	return c
}

// arrange returns the value of each parameter, given those of the inputs. Two may get one array.
func (c *comparison) arrange(value func(position int, input symbolic.Unknown) symbolic.Value) (args []symbolic.Value) {
	made := map[int]symbolic.Value{}
	for _, position := range c.passed {
		if made[position] == nil {
			made[position] = value(position, c.inputs[position])
		}
		args = append(args, made[position])
	}
	return args
}

func (c *comparison) chooseAliases() {
	choices := make([]value.Value, len(c.inputs))
	for _, alias := range c.subject.Aliases {
		choices[alias.Choice].Int = numeric.IntOf(int64(c.Enumerate(c.Integer(c.inputs[alias.Choice]), len(alias.Of))))
	}
	for position := range len(c.inputs) - len(c.subject.Aliases) {
		c.passed = append(c.passed, c.subject.Passed(position, choices))
	}
}

// enterModel returns the model's arguments.
func (c *comparison) enterModel() []symbolic.Value {
	c.At = symbolic.Position{InModel: true}
	c.chooseAliases()
	args := c.arrange(func(_ int, input symbolic.Unknown) symbolic.Value { return c.model.Input(input) })
	this, others := symbolic.Value(nil), args
	if c.subject.Decl.Parent.Kind != syntax.Module && !c.subject.Decl.Has("static") {
		this, others = args[0], args[1:]
	}
	if len(others) != len(typemap.Compiled(c.subject.Decl.Params)) {
		panic(c.Stuck("a model with other parameters than the harness has"))
	}
	c.model.Enter(c.subject.Decl, this, others)
	return args
}

func (c *comparison) runModel() {
	args := c.enterModel()
	results := c.model.Run()
	c.expected = []symbolic.Value{symbolic.Data{Fields: results}}
	if len(results) == 1 {
		c.expected = results
	}
	if c.subject.Throws {
		c.unwrapResult()
	}
	for _, position := range c.subject.Changed() {
		c.expected = append(c.expected, c.model.Freeze(args[position]))
	}
}

// unwrapResult takes the value out of a success.
func (c *comparison) unwrapResult() {
	data, isData := c.Open(c.expected[0]).(symbolic.Data)
	if !isData || data.Decl == nil || typemap.SuccessOf(data.Decl) == nil || c.subject.Changed() != nil {
		panic(c.Stuck("a method that may fail and changes its arguments"))
	}
	c.fails = data.Decl.Variants[data.Variant].Name != typemap.SuccessOf(data.Decl).Name
	if c.expected[0] = (symbolic.Data{}); len(data.Fields) == 1 {
		c.expected[0] = data.Fields[0]
	}
}

// runScript runs JavaScript, which may take some number of calls and rounds.
func (c *comparison) runScript(fuel int) {
	in, changed := c.script, c.subject.Changed()
	in.Fuel, c.At = fuel, symbolic.Position{}
	args := c.arrange(func(position int, input symbolic.Unknown) symbolic.Value {
		switch {
		case position == 0 && c.subject.Method != "":
			return in.Own(input, c.subject.class)
		case slices.ContainsFunc(changed, func(param int) bool { return c.passed[param] == position }):
			return in.Own(input, nil)
		}
		return input
	})
	function, this := c.subject.function, script.Value(nil)
	if c.subject.Method != "" {
		this = args[0]
		if function, _ = in.Method(this, c.subject.Method).(*script.Function); function == nil {
			panic(c.Stuck("a class without the method %s", c.subject.Method))
		}
	}
	c.At.Offset = function.Node().Offset
	isAsync := function.Node().IsAsync
	if c.subject.Returns != "" && isAsync != (c.subject.Returns == manifest.ReturnsPromise) {
		panic(c.Stuck("a function that is async where the source's is not, or the reverse"))
	}
	var result script.Value
	stop := symbolic.Try(func() { result = in.Run(function, this, c.argumentsOf(args)) })
	switch {
	case stop != nil && (!c.fails || !in.Threw):
		panic(stop)
	case stop == nil && c.fails:
		panic(c.Differs("a result where the model fails"))
	case stop == nil && isAsync && in.IsThenable(result):
		panic(c.Stuck("a result that has a property `then`"))
	}
	c.actual = []symbolic.Value{result}
	for _, position := range changed {
		c.actual = append(c.actual, args[position])
	}
}

func (c *comparison) argumentsOf(params []symbolic.Value) (args []script.Value) {
	for _, argument := range c.subject.Arguments {
		var values []symbolic.Value
		for _, position := range argument.Params {
			values = append(values, params[position])
		}
		switch {
		case argument.Keys != nil || values == nil:
			args = append(args, c.script.Record(argument.Keys, values))
		case argument.Rest:
			args = append(args, c.script.Listed(c.script.Spell(values[0]))...)
		default:
			args = append(args, values[0])
		}
	}
	return args
}

// agreement returns the claim that both sides have ended alike.
func (c *comparison) agreement(strictness script.Strictness) smt.Term {
	switch {
	case c.fails:
		return smt.True
	case len(c.expected) == 1:
		return c.script.Agrees(c.expected[0], c.actual[0], c.subject.result, strictness)
	}
	agrees := smt.True
	for i, field := range c.subject.result.Variants[0].Fields {
		agrees = agrees.And(c.script.Agrees(c.expected[i], c.actual[i], field.Type, strictness))
	}
	return agrees
}
