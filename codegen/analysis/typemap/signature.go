package typemap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// Callable is a function or method of the model with what the source says about it.
type Callable struct {
	Name      string // as manifest.Signature has it
	Decl      *syntax.Decl
	Raw       *lsc.RawFunction    // nil for a hand-written one
	Annotated typescript.Function // zero where the source has none

	// Instance is set for one of a sequence of calls on an object, which no case looks into. It is the
	// type of the receiver, or with Makes of the result.
	Instance value.ID
	Makes    bool
	// Carried is set for a function of a reducer. It is the type of the first parameter that is the
	// reducer's state, and of the result if that is one.
	Carried value.ID
}

// HasReceiver reports whether the first parameter of the signature is the model's `this`.
func (c Callable) HasReceiver() bool {
	return c.Decl.Parent.Kind != syntax.Module && !c.Decl.Has("static") && c.Decl.Kind != syntax.Constructor
}

// IsMethod reports whether JavaScript calls it on its receiver, whose state after the call is then
// part of the result. A member of a datatype may instead be a function of that value.
func (c Callable) IsMethod() bool {
	return c.HasReceiver() && c.Instance == 0 && (c.Decl.Parent.Kind == syntax.Class || c.Annotated.Method)
}

// receiverArguments is 1 where JavaScript passes the receiver as its first argument, and else 0.
func (c Callable) receiverArguments() int {
	if c.HasReceiver() && c.Instance == 0 && !c.IsMethod() {
		return 1
	}
	return 0
}

// Returns says what the source declares that a call gives, if it spells every part of the result.
func (c Callable) Returns() manifest.Returns {
	stated := []*typescript.Type{c.Annotated.Result}
	for _, param := range c.Annotated.Params {
		if c.Annotated.Inferred { // from the parameters, among other things
			stated = append(stated, param.Type)
		}
	}
	switch {
	case c.Annotated.Overloads != nil || c.Annotated.MaybeAsync || slices.ContainsFunc(stated, func(t *typescript.Type) bool { return !t.IsDefinite() }):
		return ""
	case c.Annotated.Async:
		return manifest.ReturnsPromise
	}
	return manifest.ReturnsValue
}

// Signature returns the types of a callable, and how its parameters become the arguments of the
// JavaScript call. Of the overloads of a hand-written one it takes the first that fits the model.
// Its error is a *report.Obstacle.
func (b *Builder) Signature(c Callable) (manifest.Signature, []manifest.Argument, error) {
	var firstErr error
	for _, candidate := range c.candidates() {
		before := value.ID(len(b.Table))
		signature, arguments, err := b.call(candidate)
		if err == nil {
			return signature, arguments, nil
		}
		b.forget(before)
		firstErr = cmp.Or(firstErr, err)
	}
	obstacle, isObstacle := errors.AsType[*report.Obstacle](firstErr)
	if isObstacle && b.lsc == nil && obstacle.NextStep == unsupportedAdvice {
		obstacle.NextStep = handWrittenAdvice
	}
	return manifest.Signature{Name: c.Name}, nil, firstErr
}

// candidates returns the callable once for each way in which the source lets it be called.
func (c Callable) candidates() (all []Callable) {
	if c.Raw != nil || c.Annotated.Overloads == nil {
		return []Callable{c}
	}
	for _, overload := range c.Annotated.Overloads {
		c.Annotated.Signature = overload
		all = append(all, c)
	}
	return all
}

func (b *Builder) call(c Callable) (signature manifest.Signature, arguments []manifest.Argument, err error) {
	if c.Raw == nil && c.Annotated.Unresolved {
		return signature, nil, unresolved("the type of " + c.Name + " in the source.")
	}
	if c.Raw == nil {
		c.Annotated.Params, err = b.withoutRest(c)
	}
	if err == nil {
		arguments, err = c.arguments()
	}
	if err == nil {
		signature, err = b.signature(c)
	}
	return signature, arguments, err
}

func (b *Builder) signature(c Callable) (manifest.Signature, error) {
	signature := manifest.Signature{Name: c.Name}
	decl := c.Decl
	params := c.Params()
	if c.Raw != nil && len(c.Raw.Params) != len(params) {
		return signature, &report.Obstacle{
			ReasonCode: report.StaleModel,
			Reason:     fmt.Sprintf("The source has %d parameters and the model has %d.", len(c.Raw.Params), len(params)),
			NextStep:   "Run `lsc regen` on the source.",
		}
	}
	if c.Raw == nil && c.Annotated.Overloads != nil && !c.Annotated.Takes(len(params)+c.receiverArguments()) {
		return signature, unsupported("No overload takes the model's %d parameters.", len(params))
	}
	carriedAt := slices.IndexFunc(b.paramTypes(c), func(t *syntax.Type) bool { return b.carries(c, t) })
	if c.HasReceiver() && carriedAt == 0 {
		signature.Params = append(signature.Params, manifest.Param{Name: "this", Type: c.Carried})
	} else if c.HasReceiver() {
		id, err := b.receiver(c)
		if err != nil {
			return signature, about("this", err)
		}
		signature.Params = append(signature.Params, manifest.Param{Name: "this", Type: id})
	}
	for i, param := range params {
		name, spelled := b.param(c, i)
		if len(signature.Params) == carriedAt {
			signature.Params = append(signature.Params, manifest.Param{Name: name, Type: c.Carried})
			continue
		}
		id, err := b.of(b.closed(param.Type, decl, nil), spelled)
		if err != nil {
			return signature, about(name, err)
		}
		signature.Params = append(signature.Params, manifest.Param{Name: name, Type: id})
	}

	if c.Raw == nil {
		signature.Modified = b.modified(c, signature)
	}
	err := cmp.Or(b.addAliases(c, &signature), b.addResult(c, &signature))
	return signature, about("result", err)
}

// Params returns the parameters of the model for which JavaScript takes a value. The others are
// ghost, or come after the last that the source declares and have defaults.
func (c Callable) Params() []syntax.Param {
	params := Compiled(c.Decl.Params)
	if c.Raw != nil || c.Annotated.Result == nil { // the second is a function that the source does not declare
		return params
	}
	taken := 0
	for _, signature := range append([]typescript.Signature{c.Annotated.Signature}, c.Annotated.Overloads...) {
		if slices.ContainsFunc(signature.Params, func(p typescript.Param) bool { return p.Rest }) {
			return params
		}
		taken = max(taken, len(signature.Params)-c.receiverArguments())
	}
	for len(params) > taken && params[len(params)-1].Default != nil {
		params = params[:len(params)-1]
	}
	return params
}

// Compiled returns the parameters or results that are not ghost.
func Compiled(params []syntax.Param) []syntax.Param {
	return slices.DeleteFunc(slices.Clone(params), func(p syntax.Param) bool { return p.Ghost })
}

// addResult sets the type of what the call returns, together with what it may change.
func (b *Builder) addResult(c Callable, signature *manifest.Signature) (err error) {
	if c.Makes {
		signature.Result = c.Instance
		return nil
	}
	result, spelled := &syntax.Type{Kind: syntax.Tuple}, hint(c.Annotated.Result)
	for _, out := range Compiled(c.Decl.Results) {
		result.Args = append(result.Args, b.closed(out.Type, c.Decl, nil))
	}
	if len(result.Args) == 1 {
		result = result.Args[0]
	}
	fallible := b.Fallible(c)
	if c.Raw != nil {
		spelled = append(spelled, hint(b.lsc.Types[c.Raw.ReturnType])...)
	} else if b.lsc == nil && fallible != nil && b.returnsBareValue(fallible, result, spelled) {
		result, signature.Throws = fallible.value, true
	}
	if b.carries(c, result) {
		signature.Result = c.Carried
		return nil
	}
	// A result that is only inferred binds nobody, but a datatype has too many spellings to take the usual one.
	_, decl := b.unaliased(result)
	b.inferred = c.Annotated.Inferred && (decl == nil || decl.Kind != syntax.Datatype || !spelled.are(typescript.Named))
	b.inResult = true
	defer func() { b.inferred, b.inResult = false, false }()
	signature.Result, err = b.of(result, spelled)
	if err != nil {
		return err
	}
	items := []value.ID{signature.Result}
	if c.IsMethod() {
		items = append(items, signature.Params[0].Type)
	}
	for _, position := range signature.Modified {
		items = append(items, signature.Params[position].Type)
	}
	if len(items) > 1 {
		var types []string
		for _, item := range items {
			types = append(types, b.Models[item].Type)
		}
		signature.Result, err = b.intern(value.Type{Kind: value.Tuple, Items: items}, Model{Type: "(" + strings.Join(types, ", ") + ")"})
	}
	if err == nil && slices.ContainsFunc(b.Table.Reach(signature.Result), func(id value.ID) bool { return b.Table[id].Kind == value.Function }) {
		err = unsupported("it holds a function, and functions cannot be compared")
	}
	return err
}

// receiver returns the type of a callable's `this`.
func (b *Builder) receiver(c Callable) (value.ID, error) {
	if c.Instance != 0 {
		return c.Instance, nil
	}
	spelled := hint(c.Annotated.Receiver)
	if !c.IsMethod() && len(c.Annotated.Params) > 0 {
		spelled = hint(c.Annotated.Params[0].Type)
	}
	id, err := b.of(b.own(c.Decl.Parent), spelled)
	if err != nil || !c.IsMethod() {
		return id, err
	}
	shape := b.Table[id]
	if shape.Form != value.Class {
		return 0, unsupported("the source calls the method on an instance of a class, which cannot spell %s", c.Decl.Parent.Name)
	}
	if !c.Annotated.OwnProperty {
		return id, nil
	}
	for _, declared := range c.Annotated.Receiver.Properties {
		isModelled := slices.ContainsFunc(shape.Variants[0].Fields, func(field value.Field) bool { return field.Name == declared.Name })
		if !isModelled && declared.Type.Kind != typescript.Func {
			return 0, unsupported("only a constructed instance has this arrow function, and the model lacks the instance's field %s", declared.Name)
		}
	}
	shape.Constructed = true
	return b.intern(shape, b.Models[id])
}

// param returns the source's name for a parameter of the model, and its spelling.
func (b *Builder) param(c Callable, index int) (string, hints) {
	if c.Raw == nil {
		name := syntax.Restore(c.Params()[index].Name)
		position := index + c.receiverArguments()
		if position < len(c.Annotated.Params) {
			return name, hint(c.Annotated.Params[position].Type)
		}
		return name, nil
	}
	raw := c.Raw.Params[index]
	for _, annotated := range c.Annotated.Params {
		key, isBound := annotated.Keys[raw.Name]
		if isBound {
			return raw.Name, hint(propertyOf(annotated.Type, key).Type, b.lsc.Types[raw.TSType])
		}
		if annotated.Name == raw.Name {
			return raw.Name, hint(annotated.Type, b.lsc.Types[raw.TSType])
		}
	}
	return raw.Name, hint(b.lsc.Types[raw.TSType])
}

// about turns a type's obstacle into a sentence about the parameter that has the type.
func about(name string, err error) error {
	obstacle, ok := errors.AsType[*report.Obstacle](err)
	if ok {
		obstacle.Reason = name + ": " + obstacle.Reason + "."
	}
	return err
}
