// A reducer is a type of state, with functions that make one and functions from state to state. It
// is checked as a class is, by sequences of calls in which each side carries its own state:
//
//  1. wrapReducers finds the types, and wraps each function that gives or takes one.
//  2. After Dafny has compiled them, assumeInvariants removes the requires clauses that cannot run
//     and are proved of every reachable state.
//  3. finishReducer builds the target from the functions that are left.

package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/invariants"
	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// reducer is a reducer's target in the making.
type reducer struct {
	state           typemap.State
	makers, members []*operation
}

func (r *reducer) operations() []*operation { return slices.Concat(r.makers, r.members) }

func (c *compilation) wrapReducers() (reducers []*reducer) {
	functions := slices.DeleteFunc(slices.Clone(c.targets), func(t *target) bool { return !c.canJoinReducer(t) })
	var states []typemap.State
	for _, t := range functions {
		state := c.types.Gives(t.callable)
		if state.Decl != nil && !slices.Contains(states, state) {
			states = append(states, state)
		}
	}
	for _, state := range states {
		// Callers can reach only the states that the exported functions give.
		exported := slices.DeleteFunc(slices.Clone(functions), func(t *target) bool { return !t.Exported })
		bound := slices.DeleteFunc(slices.Clone(functions), func(t *target) bool { return t.binding == "" })
		for _, chosen := range [][]*target{exported, bound} {
			if c.hasMakerAndStep(chosen, state) {
				reducers = append(reducers, c.wrapReducer(state, chosen))
				break
			}
		}
	}
	return reducers
}

// canJoinReducer reports whether a target is a plain function that changes nothing.
func (c *compilation) canJoinReducer(t *target) bool {
	decl := t.callable.Decl
	isUnpaired := t.Obstacle != nil && slices.Contains([]report.ReasonCode{report.AmbiguousName, report.MissingExport}, t.Obstacle.ReasonCode)
	return decl != nil && !isUnpaired && t.Method == "" && decl.Parent.Kind != syntax.Class && len(decl.Exprs("modifies")) == 0 && !c.isTheorem(t)
}

func (c *compilation) hasMakerAndStep(functions []*target, state typemap.State) bool {
	has := func(takesState bool) bool {
		return slices.ContainsFunc(functions, func(t *target) bool {
			return c.types.Gives(t.callable) == state && (c.types.Takes(t.callable, state) >= 0) == takesState
		})
	}
	return has(false) && has(true)
}

func (c *compilation) wrapReducer(state typemap.State, functions []*target) *reducer {
	r := &reducer{state: state}
	carried, err := c.types.Carried(state)
	if err != nil {
		return r
	}
	spelling := c.spellingOf(state, functions)
	for _, t := range functions {
		o := c.wrapFunction(t, state, carried, spelling)
		switch {
		case o == nil || slices.ContainsFunc(r.operations(), func(other *operation) bool { return other.Name == o.Name }):
		case o.State < 0:
			o.State, r.makers = 0, append(r.makers, o)
		default:
			r.members = append(r.members, o)
		}
	}
	if spelling.Type != 0 {
		look := &operation{Operation: manifest.Operation{Name: manifest.StateName, Access: manifest.ByState, Observer: true}}
		look.signature = manifest.Signature{Name: state.Type, Params: []manifest.Param{{Name: "state", Type: carried}}, Result: spelling.Type}
		look.wrappers, r.members = c.scratch.AddIdentity(look.signature), append(r.members, look)
	}
	return r
}

// spellingOf returns the way in which the steps write a state: that of the first which says.
func (c *compilation) spellingOf(state typemap.State, functions []*target) (spelling typemap.Spelling) {
	for _, t := range functions {
		position, isStated := c.types.Takes(t.callable, state), false
		if position >= 0 && c.types.Gives(t.callable) == state {
			spelling, isStated = c.types.SpellingAt(t.callable, position)
		}
		if isStated {
			break
		}
	}
	return spelling
}

// wrapFunction returns a function as an operation of a reducer, or nil where it cannot be one.
func (c *compilation) wrapFunction(t *target, state typemap.State, carried value.ID, spelling typemap.Spelling) *operation {
	o := &operation{own: t, callable: t.callable}
	o.callable.Carried, o.State = carried, c.types.Takes(t.callable, state)
	if o.State < 0 && c.types.Gives(t.callable) != state {
		return nil
	}
	signature, arguments, err := c.types.Signature(o.callable)
	o.signature = signature
	givesState := o.signature.Result == carried
	isPassedWhole := slices.ContainsFunc(arguments, func(a manifest.Argument) bool { return a.Keys == nil && !a.Rest && a.Params[0] == o.State })
	agreesAt := func(position int) bool {
		own, isStated := c.types.SpellingAt(t.callable, position)
		return !isStated || c.types.SameSpelling(own, spelling)
	}
	switch {
	case err != nil, o.State < 0 && !givesState:
		return nil
	case o.State >= 0 && (!isPassedWhole || !agreesAt(o.State)), givesState && !agreesAt(-1):
		return nil
	}
	name := cmp.Or(t.Binding, t.Name)
	o.Name, o.Access, o.Function = name[strings.LastIndexByte(name, '.')+1:], manifest.ByFunction, t.Name
	if o.Name == "default" { // which no program can call by that name
		o.Name = syntax.Restore(t.callable.Decl.Name)
	}
	o.Arguments, o.Throws, o.Async, o.Observer = arguments, o.signature.Throws, awaits(t.callable), !givesState
	o.wrappers = c.scratch.AddOperation(o.callable, o.signature, func(*syntax.Node) bool { return false })
	return o
}

// assumeInvariants returns the clauses that it has removed, and the declarations that prove them.
func (c *compilation) assumeInvariants(r *reducer) (assumed []string, proofs []*syntax.Decl) {
	cannotRun := func(clause wrappers.Clause) bool { return c.whyClauseNotRun(clause) != "" }
	var producers, consumers []invariants.Function
	functions := map[*operation]invariants.Function{}
	for _, o := range r.operations() {
		if o.own == nil || o.wrappers.Call.Failure != "" || c.whyNotRun(o.wrappers.Call) != "" {
			continue
		}
		functions[o] = c.invariantFunction(o, slices.Contains(r.makers, o))
		if o.Observer {
			consumers = append(consumers, functions[o])
		} else {
			producers = append(producers, functions[o])
		}
	}
	var found *invariants.Invariants
	for _, o := range r.members {
		f, isCallable := functions[o]
		if !isCallable || !slices.ContainsFunc(o.wrappers.Requires, cannotRun) {
			continue
		}
		if found == nil {
			found = invariants.Find(c.program, producers, consumers)
		}
		o.wrappers.Requires = slices.DeleteFunc(o.wrappers.Requires, func(clause wrappers.Clause) bool {
			if !cannotRun(clause) {
				return false
			}
			holds, unproved := found.Implies(f, clause.Written)
			if holds {
				assumed, proofs = append(assumed, clause.Text), found.Proofs
			} else if unproved != nil {
				o.own.advise(fmt.Sprintf("Or show with an ensures clause or a lemma that the state which %s gives meets `%s`, and run with --reducers.",
					syntax.Restore(unproved.Name), clause.Text))
			}
			return holds
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(assumed))), proofs
}

func (c *compilation) whyClauseNotRun(clause wrappers.Clause) string {
	if clause.Failure != "" {
		return clause.Failure
	}
	return c.whyNotRun(clause.Wrapper)
}

func (c *compilation) invariantFunction(o *operation, isMaker bool) invariants.Function {
	f := invariants.Function{Decl: o.callable.Decl, State: o.State}
	if isMaker {
		f.State = invariants.NoState
	}
	if o.Throws && !o.Observer {
		fallible := c.types.Fallible(o.callable)
		f.Success, f.Field = fallible.Success.Name, fallible.Success.Fields[0].Name
		for _, failure := range fallible.Failures {
			f.Failures = append(f.Failures, failure.Name)
		}
	}
	return f
}

// advise adds a remedy to a target that cannot be checked.
func (t *target) advise(remedy string) {
	if t.Obstacle != nil && !strings.Contains(t.Obstacle.NextStep, "--reducers") {
		advised := *t.Obstacle
		advised.NextStep += " " + remedy
		t.Obstacle = &advised
	}
}

// finishReducer adds the target of a reducer whose states can be made, changed and seen.
func (c *compilation) finishReducer(r *reducer) {
	assumed, proofs := c.assumeInvariants(r)
	isBlocked := func(o *operation) bool { return c.whyNotInSequence(o) != nil }
	r.makers, r.members = slices.DeleteFunc(r.makers, isBlocked), slices.DeleteFunc(r.members, isBlocked)
	has := func(observer bool) bool {
		return slices.ContainsFunc(r.members, func(o *operation) bool { return o.Observer == observer })
	}
	back, err := c.types.StepsBack(manifest.MostStepsBack)
	if len(r.makers) == 0 || !has(false) || !has(true) || err != nil {
		return
	}
	t := &target{}
	t.Name, t.Line, t.Exported = c.reducerName(r.state), r.makers[0].own.Line, true
	for _, o := range r.operations() {
		if o.own == nil {
			continue
		}
		t.Exported, o.CheckedAlone = t.Exported && o.own.Exported, o.own.Obstacle == nil
		// No sequence shows that a maker fails when it should.
		if !o.CheckedAlone && (!o.Throws || !slices.Contains(r.makers, o)) {
			o.own.CoveredBy = t.Name
			o.own.advise(fmt.Sprintf("Or run with --reducers, which checks it in the sequences of calls of %s.", t.Name))
		}
	}
	for _, member := range r.members {
		member.signature.Params = slices.Clone(member.signature.Params)
		member.signature.Params[member.State].Type = back
		if !member.Observer {
			member.signature.Result = 0
		}
	}
	c.restOn(t, proofs...)
	c.describeSequences(t, r.makers, r.members)
	t.Object.Reducer, t.Object.Invariants = true, assumed
	for _, clause := range assumed {
		t.Assumptions = append(t.Assumptions, fmt.Sprintf("`%s` cannot run, and the model's proofs show it of every state that the calls reach", clause))
	}
	c.targets = append(c.targets, t)
}

// reducerName is that of the state's type, unless a function or another reducer has it.
func (c *compilation) reducerName(state typemap.State) string {
	name := syntax.Restore(state.Decl.Name)
	for _, longer := range []string{state.Decl.FullName(), state.Type} {
		if slices.ContainsFunc(c.targets, func(t *target) bool { return strings.EqualFold(t.Name, name) }) {
			name = syntax.Restore(longer) + ".reducer"
		}
	}
	return name
}
