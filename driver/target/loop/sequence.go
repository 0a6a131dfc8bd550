package loop

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
)

// noCall stands for the constructor, or for the sequence as a whole, in place of a call's position.
const noCall = -1

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func (p *pass) noteOperations(args []value.Value) {
	object := p.target.Object
	if object == nil || len(p.performed) == len(object.Makers)+len(object.Members) {
		return
	}
	if p.performed == nil {
		p.performed = map[*manifest.Operation]bool{}
	}
	p.performed[&object.Makers[args[model.StartParam].Tag]] = true
	for _, call := range args[model.CallsParam].Items {
		p.performed[&object.Members[call.Tag]] = true
	}
}

// unperformedOperation keeps a class from being clean while a part of it has run in no check.
func (p *pass) unperformedOperation() *report.Obstacle {
	if p.target.Object == nil || p.cases == 0 {
		return nil
	}
	for _, operations := range [][]manifest.Operation{p.target.Object.Makers, p.target.Object.Members} {
		for i, operation := range operations {
			if !p.performed[&operations[i]] && !operation.CheckedAlone {
				return &report.Obstacle{
					ReasonCode: report.NoAcceptedInput,
					Reason:     fmt.Sprintf("No sequence of calls that was tried meets the requires clauses of `%s`.", operation.Name),
					NextStep:   "Check that a few hundred calls can meet them, or give the class a constructor that starts nearer.",
				}
			}
		}
	}
	return nil
}

// sequenceFreedom is freedom for a class. Under some choices a later call is not allowed, and what
// JavaScript did from there on is no fault. A difference is moved to the choices that agree the longest.
func (l *lane) sequenceFreedom(o *observation, orders int) model.Freedom {
	element := l.types[l.target.Result].Elem
	rules := value.Rules{SignedZero: l.job.Settings.SignedZero, Tolerance: l.job.Settings.Tolerance}
	nearest, longest := o.Model, -1
	freedom := l.machine.Allows(o.Args, o.Model, orders, func(result value.Value) bool {
		agreeing := 0
		for agreeing < min(len(result.Items), len(o.Runtime.Items)) && l.types.Diff(element, result.Items[agreeing], o.Runtime.Items[agreeing], rules, "") == nil {
			agreeing++
		}
		if agreeing > longest {
			nearest, longest = result, agreeing
		}
		return agreeing == len(result.Items)
	})
	if freedom == model.Forbidden && len(nearest.Items) <= len(o.Runtime.Items) {
		o.Model, o.Difference = nearest, l.differ(nearest, value.Value{Items: o.Runtime.Items[:len(nearest.Items)]})
	}
	return freedom
}

// mayBeDisallowed reports whether a sequence may hold a call that is not allowed after other choices.
func (l *lane) mayBeDisallowed(o *observation, orders int) bool {
	endsEarly := func(result value.Value) bool { return len(result.Items) < len(o.Model.Items) }
	return l.target.Object != nil && l.machine.Allows(o.Args, o.Model, orders, endsEarly) != model.Forbidden
}

// program writes the case of a class's target as statements of JavaScript.
type program struct {
	*lane
	args []value.Value
}

func (p program) calls() []value.Value { return p.args[model.CallsParam].Items }

// variable names the object after its class.
func (p program) variable() string {
	name := []rune(p.target.Name[strings.LastIndexByte(p.target.Name, '.')+1:])
	name[0] = unicode.ToUpper(name[0])
	return "the" + string(name)
}

// expression writes one operation, whose arguments are the fields of a value of a datatype.
func (p program) expression(operation manifest.Operation, id value.ID, call value.Value) string {
	fields := p.types[id].Variants[call.Tag].Fields
	literal := func(position int) string { return p.types.DisplayInput(fields[position].Type, call.Items[position]) }
	runtime := func(position int) jsvalue.Value { return p.types.Runtime(fields[position].Type, call.Items[position]) }
	arguments := "(" + argumentText(operation.Arguments, literal, runtime) + ")"
	member := "." + operation.Name
	if !identifier.MatchString(operation.Name) {
		member = "[" + jsvalue.Quote(operation.Name) + "]"
	}
	switch {
	case operation.Access == manifest.ByNew:
		return "new " + p.target.Name + arguments
	case operation.Access == manifest.ByFactory:
		return p.target.Name + member + arguments
	case operation.Access == manifest.ByProperty:
		return p.variable() + member
	case operation.Async:
		return "await " + p.variable() + member + arguments
	}
	return p.variable() + member + arguments
}

func (p program) call(position int) string {
	call := p.calls()[position]
	return p.expression(p.target.Object.Members[call.Tag], p.types[p.target.Params[model.CallsParam].Type].Elem, call)
}

// statements writes the constructor and the calls before a position. Those that may fail are caught.
func (p program) statements(end int) []string {
	start := p.args[model.StartParam]
	made := p.expression(p.target.Object.Makers[start.Tag], p.target.Params[model.StartParam].Type, start)
	lines := []string{fmt.Sprintf("const %s = %s;", p.variable(), made)}
	for position, call := range p.calls()[:end] {
		line := p.call(position) + ";"
		if p.target.Object.Members[call.Tag].Throws {
			line = "try { " + line + " } catch {}"
		}
		lines = append(lines, line)
	}
	return lines
}

// asExpression gives the result of the call at a position, after those before it.
func (p program) asExpression(position int) string {
	lines := p.statements(max(position, 0))
	if position != noCall {
		lines = append(lines, "return "+p.call(position)+";")
	}
	arrow := "() =>"
	if slices.ContainsFunc(p.target.Object.Members, func(member manifest.Operation) bool { return member.Async }) {
		arrow = "async () =>"
	}
	return fmt.Sprintf("(%s { %s })()", arrow, strings.Join(lines, " "))
}

// describeSequence narrows an issue of a class from all the calls to the first that differs. Where no
// result differs, shrinking has left the call at fault as the last.
func (l *lane) describeSequence(issue *report.Issue, o *observation) {
	p := program{l, o.call.sent()}
	if o.call.args == nil {
		p.args = o.Args
	}
	position := len(p.calls()) - 1
	if o.Difference != nil {
		_, _ = fmt.Sscanf(o.Difference.Path, "result[%d]", &position) // another path keeps the last call
	}
	issue.Call, issue.Program = p.asExpression(position), p.statements(max(position, 0))
	if position != noCall {
		issue.Program = append(issue.Program, p.call(position)+";")
	}
	if o.Category == report.InputDomain {
		return
	}
	issue.Program[len(issue.Program)-1] += "  // ← here"
	issue.ModelResult, issue.ModelDisplay, issue.ModelValue = "", "", nil
	issue.RuntimeResult, issue.RuntimeExact, issue.ResultDisplay = nil, "", ""
	if position == noCall || position >= len(o.Model.Items) || o.Category == report.InputMutation {
		return
	}
	l.describeResult(issue, o, position)
}

func (l *lane) describeResult(issue *report.Issue, o *observation, position int) {
	variants := l.types[l.types[l.target.Result].Elem].Variants
	show := func(result value.Value) string {
		switch {
		case result.Tag == len(variants)-1:
			return "a throw"
		case result.Tag < 0 || len(result.Items) == 0:
			return "no throw"
		}
		return l.types.Display(variants[result.Tag].Fields[0].Type, result.Items[0])
	}
	expected := o.Model.Items[position]
	issue.ModelFails = expected.Tag == len(variants)-1
	if len(expected.Items) > 0 {
		id := variants[expected.Tag].Fields[0].Type
		issue.ModelResult, issue.ModelValue = l.types.Dafny(id, expected.Items[0]), new(l.types.Runtime(id, expected.Items[0]))
	}
	if len(expected.Items) > 0 || o.Difference != nil {
		issue.ModelDisplay = show(expected)
	}
	if o.Difference == nil || position >= len(o.Runtime.Items) {
		return
	}
	issue.ResultDisplay = show(o.Runtime.Items[position])
	returned, hasResult := o.Result.Items[position].Property("result")
	if hasResult {
		issue.RuntimeResult = &returned
	}
	rest, isInside := strings.CutPrefix(o.Difference.Path, fmt.Sprintf("result[%d].result", position))
	if isInside {
		issue.Difference.Path = "result" + rest
	} else {
		issue.Difference = &report.Difference{Path: "result", Model: issue.ModelDisplay, Runtime: issue.ResultDisplay}
	}
}
