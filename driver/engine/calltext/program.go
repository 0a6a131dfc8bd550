package calltext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
)

// NoCall stands for the first call, which makes the object or state, in place of a later one's position.
const NoCall = -1

// The variables that hold an argument, and an earlier result, which the calls change.
const (
	ArgumentName = "argument"
	EarlierName  = "earlier"
)

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// Program writes the case of a class or reducer as statements of JavaScript.
type Program struct {
	Types  value.Table
	Target *manifest.Target
	Args   []value.Value
	// Named holds the arguments that are passed as variables, with the name of each.
	Named map[*value.Value]string
	// Beside holds the other objects of the class that are used at the same time.
	Beside []Other

	variable string // of the object, where it is one of those
}

// Other is the calls on a second object. It is made after Lead steps of the first, and then they take turns.
type Other struct {
	Args []value.Value
	Lead int
}

// Calls returns the calls after the first.
func (p Program) Calls() []value.Value { return p.Args[model.CallsParam].Items }

// At returns the call at a position, with its operation and the fields that describe its arguments.
func (p Program) At(position int) (*value.Value, manifest.Operation, []value.Field) {
	if position == NoCall {
		start, startType := &p.Args[model.StartParam], p.Target.Params[model.StartParam].Type
		return start, p.Target.Object.Makers[start.Tag], p.Types[startType].Variants[start.Tag].Fields
	}
	call, callType := &p.Calls()[position], p.Types[p.Target.Params[model.CallsParam].Type].Elem
	return call, p.Target.Object.Members[call.Tag], p.Types[callType].Variants[call.Tag].Fields
}

// statesBefore counts the states of a reducer that the calls before a position have made.
func (p Program) statesBefore(position int) int {
	states := 1
	for _, call := range p.Calls()[:position] {
		if !p.Target.Object.Members[call.Tag].Observer {
			states++
		}
	}
	return states
}

func stateName(number int) string { return fmt.Sprint("state", number) }

// subject names the object after its class, or else the state that the call at a position takes.
func (p Program) subject(position int) string {
	switch {
	case p.variable != "":
		return p.variable
	case p.Target.Object.Reducer && position == NoCall:
		return stateName(0)
	case p.Target.Object.Reducer:
		return stateName(p.Target.Object.StateTaken(&p.Calls()[position], p.statesBefore(position)))
	}
	name := []rune(p.Target.Name[strings.LastIndexByte(p.Target.Name, '.')+1:])
	name[0] = unicode.ToUpper(name[0])
	return "the" + string(name)
}

// expression writes the call at a position.
func (p Program) expression(position int) string {
	call, operation, fields := p.At(position)
	variable := func(field int) string {
		switch {
		case p.Named[&call.Items[field]] != "":
			return p.Named[&call.Items[field]]
		case p.Target.Object.Reducer && position != NoCall && field == operation.State:
			return p.subject(position)
		}
		return ""
	}
	literal := func(field int) string {
		if variable(field) != "" {
			return variable(field)
		}
		return p.Types.DisplayInput(fields[field].Type, call.Items[field])
	}
	runtime := func(field int) jsvalue.Value {
		if variable(field) != "" {
			return jsvalue.Value{Kind: jsvalue.Other, Bool: true, Text: variable(field)}
		}
		return p.Types.Runtime(fields[field].Type, call.Items[field])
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
		return "new " + p.Target.Name + arguments
	case manifest.ByFactory:
		return await + p.Target.Name + member + arguments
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
func (p Program) statement(position int) string {
	_, operation, _ := p.At(position)
	call, isStep := p.expression(position), p.Target.Object.Reducer && !operation.Observer
	switch {
	case position == NoCall:
		return fmt.Sprintf("const %s = %s;", p.subject(NoCall), call)
	case isStep && operation.Throws:
		state := stateName(p.statesBefore(position))
		return fmt.Sprintf("let %s = %s; try { %[1]s = %[3]s; } catch {}", state, p.subject(position), call)
	case isStep:
		return fmt.Sprintf("const %s = %s;", stateName(p.statesBefore(position)), call)
	case operation.Throws:
		return "try { " + call + "; } catch {}"
	}
	return call + ";"
}

// othersBefore writes the steps of the other objects that come just before the call at a position.
func (p Program) othersBefore(position int) (lines []string) {
	for i, other := range p.Beside {
		name := "other" + strings.TrimPrefix(p.subject(NoCall), "the") + strings.Repeat("Too", i)
		its := Program{Types: p.Types, Target: p.Target, Args: other.Args, variable: name}
		if at := position - other.Lead; at >= NoCall && at < len(its.Calls()) {
			lines = append(lines, its.statement(at))
		}
	}
	return lines
}

// Statements writes the first call, and the others before a position.
func (p Program) Statements(end int) (lines []string) {
	for position := NoCall; position < max(end, 0); position++ {
		lines = append(append(lines, p.othersBefore(position)...), p.statement(position))
	}
	return lines
}

// Keeping writes all the calls, and keeps the result of the one at a position.
func (p Program) Keeping(position int) []string {
	lines := p.Statements(len(p.Calls()))
	lines[len(p.Statements(position+1))-1] = fmt.Sprintf("const %s = %s;", EarlierName, p.expression(position))
	return lines
}

// EndingAt writes the calls before a position, and the expression for the outcome of the one there:
// its result, or a list of that and of the arguments that it may change.
func (p Program) EndingAt(position int) (lines []string, outcome string) {
	call, operation, fields := p.At(position)
	lines = append(p.Statements(position), p.othersBefore(position)...)
	if operation.Modified == nil {
		return lines, p.expression(position)
	}
	p.Named = map[*value.Value]string{}
	var changed []string
	for i, field := range operation.Modified {
		name := ArgumentName
		if i > 0 {
			name += fmt.Sprint(i + 1)
		}
		p.Named[&call.Items[field]], changed = name, append(changed, name)
		shown := p.Types.DisplayInput(fields[field].Type, call.Items[field])
		lines = append(lines, fmt.Sprintf("const %s = %s;", name, shown))
	}
	returned := p.expression(position)
	tuple := p.Types[p.Types[p.Target.Result].Elem].Variants[call.Tag].Fields[0].Type
	if p.Types[p.Types[tuple].Items[0]].Kind == value.Void {
		returned = "void " + returned
	}
	return lines, "[" + returned + ", " + strings.Join(changed, ", ") + "]"
}

// AsExpression gives the outcome of the call at a position, after those before it.
func (p Program) AsExpression(position int) string {
	if position == NoCall {
		return p.Invoked(p.Statements(NoCall))
	}
	lines, outcome := p.EndingAt(position)
	return p.Invoked(append(lines, "return "+outcome+";"))
}

// Invoked makes one expression of some statements.
func (p Program) Invoked(lines []string) string {
	arrow := "() =>"
	if isAsync(p.Target.Object) {
		arrow = "async () =>"
	}
	return fmt.Sprintf("(%s { %s })()", arrow, strings.Join(lines, " "))
}

func isAsync(object *manifest.Object) bool {
	awaits := func(o manifest.Operation) bool { return o.Async }
	return slices.ContainsFunc(object.Makers, awaits) || slices.ContainsFunc(object.Members, awaits)
}
