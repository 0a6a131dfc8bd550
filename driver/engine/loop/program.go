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
	"xcheck/driver/engine/model"
)

// noCall stands for the first call, which makes the object or state, in place of a later one's position.
const noCall = -1

const (
	marker = "  // ← here"
	// argumentName is the variable that holds an argument which the calls change.
	argumentName = "argument"
)

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// program writes the case of a class or reducer as statements of JavaScript.
type program struct {
	*lane
	args []value.Value
	// named holds the arguments that are passed as variables, with the name of each.
	named map[*value.Value]string
}

func (p program) calls() []value.Value { return p.args[model.CallsParam].Items }

// at returns the call at a position, with its operation and the fields that describe its arguments.
func (p program) at(position int) (*value.Value, manifest.Operation, []value.Field) {
	if position == noCall {
		start := &p.args[model.StartParam]
		return start, p.target.Object.Makers[start.Tag], p.types[p.target.Params[model.StartParam].Type].Variants[start.Tag].Fields
	}
	call, callType := &p.calls()[position], p.types[p.target.Params[model.CallsParam].Type].Elem
	return call, p.target.Object.Members[call.Tag], p.types[callType].Variants[call.Tag].Fields
}

// statesBefore counts the states of a reducer that the calls before a position have made.
func (p program) statesBefore(position int) int {
	states := 1
	for _, call := range p.calls()[:position] {
		if !p.target.Object.Members[call.Tag].Observer {
			states++
		}
	}
	return states
}

func stateName(number int) string { return fmt.Sprint("state", number) }

// subject names the object after its class, or else the state that the call at a position takes.
func (p program) subject(position int) string {
	switch {
	case p.target.Object.Reducer && position == noCall:
		return stateName(0)
	case p.target.Object.Reducer:
		return stateName(p.target.Object.StateTaken(&p.calls()[position], p.statesBefore(position)))
	}
	name := []rune(p.target.Name[strings.LastIndexByte(p.target.Name, '.')+1:])
	name[0] = unicode.ToUpper(name[0])
	return "the" + string(name)
}

// expression writes the call at a position.
func (p program) expression(position int) string {
	call, operation, fields := p.at(position)
	variable := func(field int) string {
		switch {
		case p.named[&call.Items[field]] != "":
			return p.named[&call.Items[field]]
		case p.target.Object.Reducer && position != noCall && field == operation.State:
			return p.subject(position)
		}
		return ""
	}
	literal := func(field int) string {
		if variable(field) != "" {
			return variable(field)
		}
		return p.types.DisplayInput(fields[field].Type, call.Items[field])
	}
	runtime := func(field int) jsvalue.Value {
		if variable(field) != "" {
			return jsvalue.Value{Kind: jsvalue.Other, Bool: true, Text: variable(field)}
		}
		return p.types.Runtime(fields[field].Type, call.Items[field])
	}
	arguments := "(" + argumentText(operation.Arguments, literal, runtime) + ")"
	await, member := "", "."+operation.Name
	if operation.Async {
		await = "await "
	}
	if !identifier.MatchString(operation.Name) {
		member = "[" + jsvalue.Quote(operation.Name) + "]"
	}
	switch operation.Access {
	case manifest.ByNew:
		return "new " + p.target.Name + arguments
	case manifest.ByFactory:
		return await + p.target.Name + member + arguments
	case manifest.ByProperty:
		return p.subject(position) + member
	case manifest.ByFunction:
		return await + operation.Name + arguments
	case manifest.ByState:
		return p.subject(position)
	}
	return await + p.subject(position) + member + arguments
}

// statement writes a call that the program goes on from. One that may fail is caught.
func (p program) statement(position int) string {
	_, operation, _ := p.at(position)
	call, isStep := p.expression(position), p.target.Object.Reducer && !operation.Observer
	switch {
	case position == noCall:
		return fmt.Sprintf("const %s = %s;", p.subject(noCall), call)
	case isStep && operation.Throws:
		return fmt.Sprintf("let %s = %s; try { %[1]s = %[3]s; } catch {}", stateName(p.statesBefore(position)), p.subject(position), call)
	case isStep:
		return fmt.Sprintf("const %s = %s;", stateName(p.statesBefore(position)), call)
	case operation.Throws:
		return "try { " + call + "; } catch {}"
	}
	return call + ";"
}

// statements writes the first call, and the others before a position.
func (p program) statements(end int) (lines []string) {
	for position := noCall; position < max(end, 0); position++ {
		lines = append(lines, p.statement(position))
	}
	return lines
}

// endingAt writes the calls before a position, and the expression for the outcome of the one there:
// its result, or a list of that and of the arguments that it may change.
func (p program) endingAt(position int) (lines []string, outcome string) {
	call, operation, fields := p.at(position)
	lines = p.statements(position)
	if operation.Modified == nil {
		return lines, p.expression(position)
	}
	p.named = map[*value.Value]string{}
	var changed []string
	for i, field := range operation.Modified {
		name := argumentName
		if i > 0 {
			name += fmt.Sprint(i + 1)
		}
		p.named[&call.Items[field]], changed = name, append(changed, name)
		lines = append(lines, fmt.Sprintf("const %s = %s;", name, p.types.DisplayInput(fields[field].Type, call.Items[field])))
	}
	returned, tuple := p.expression(position), p.types[p.types[p.target.Result].Elem].Variants[call.Tag].Fields[0].Type
	if p.types[p.types[tuple].Items[0]].Kind == value.Void {
		returned = "void " + returned
	}
	return lines, "[" + returned + ", " + strings.Join(changed, ", ") + "]"
}

// asExpression gives the outcome of the call at a position, after those before it.
func (p program) asExpression(position int) string {
	if position == noCall {
		return p.invoked(p.statements(noCall))
	}
	lines, outcome := p.endingAt(position)
	return p.invoked(append(lines, "return "+outcome+";"))
}

// invoked makes one expression of some statements.
func (p program) invoked(lines []string) string {
	arrow := "() =>"
	if slices.ContainsFunc(slices.Concat(p.target.Object.Makers, p.target.Object.Members), func(o manifest.Operation) bool { return o.Async }) {
		arrow = "async () =>"
	}
	return fmt.Sprintf("(%s { %s })()", arrow, strings.Join(lines, " "))
}

// describeSequence narrows an issue from all the calls to the first that differs. Where no result
// differs, shrinking has left the call at fault as the last.
func (l *lane) describeSequence(issue *report.Issue, o *observation) {
	p := program{lane: l, args: o.call.sent()}
	if o.call.args == nil {
		p.args = o.Args
	}
	position := len(p.calls()) - 1
	if o.Difference != nil {
		_, _ = fmt.Sscanf(o.Difference.Path, "result[%d]", &position) // another path keeps the last call
	}
	issue.Call, issue.Program = p.asExpression(position), p.statements(position)
	if position != noCall {
		lines, outcome := p.endingAt(position)
		issue.Program = append(lines, outcome+";")
	}
	if o.Category == report.InputDomain {
		return
	}
	issue.Program[len(issue.Program)-1] += marker
	issue.ModelResult, issue.ModelDisplay, issue.ModelValue = "", "", nil
	issue.RuntimeResult, issue.RuntimeExact, issue.ResultDisplay = nil, "", ""
	if o.Category == report.InputMutation {
		p.describeMutation(issue, o.event.After)
	} else if position != noCall && position < len(o.Model.Items) {
		l.describeResult(issue, o, position)
	}
}

// describeMutation gives the first argument that the calls change a name, and ends with a look at it.
func (p program) describeMutation(issue *report.Issue, after []jsvalue.Value) {
	for position, now := range append([]jsvalue.Value{after[model.StartParam]}, after[model.CallsParam].Items...) {
		call, _, fields := p.at(position + noCall)
		for i, field := range fields {
			changed, _ := now.Property(field.Name)
			difference := p.change(field.Type, call.Items[i], changed, argumentName)
			if difference == nil {
				continue
			}
			p.named = map[*value.Value]string{&call.Items[i]: argumentName}
			issue.ModelDisplay, issue.ResultDisplay = p.types.DisplayInput(field.Type, call.Items[i]), jsvalue.Display(changed)
			issue.Difference = &report.Difference{Path: difference.Path, Model: p.types.Display(difference.Type, difference.Model), Runtime: p.exactly(difference)}
			lines := append([]string{fmt.Sprintf("const %s = %s;", argumentName, issue.ModelDisplay)}, p.statements(len(p.calls()))...)
			issue.Call = p.invoked(append(slices.Clone(lines), "return "+argumentName+";"))
			issue.Program = append(lines, argumentName+";"+marker)
			return
		}
	}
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
