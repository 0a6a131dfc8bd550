package model

import (
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// Extern converts the values of a function that the model calls and JavaScript runs. Its methods are called
// during a run of the model.
type Extern struct {
	converter
	signature manifest.Signature
	makers    []Function
}

// NewExtern binds such a function to its signature.
func NewExtern(types value.Table, program Program, signature manifest.Signature) *Extern {
	e := &Extern{converter: newConverter(types, program.Bindings), signature: signature}
	if at := slices.IndexFunc(program.Externs, func(f Function) bool { return f.Name == signature.Name }); at >= 0 {
		e.makers = program.Externs[at].Makers
	}
	return e
}

// Arguments converts what the model passes.
func (e *Extern) Arguments(passed []any) []value.Value {
	e.fields = e.fields[:0]
	args := make([]value.Value, len(passed))
	for i, param := range e.signature.Params {
		e.fromModel(param.Type, passed[i], &args[i], nil, 0)
	}
	return args
}

// Result converts what JavaScript returned. It is nil if that breaks a constraint of its type.
func (e *Extern) Result(returned value.Value) (result any) {
	defer func() {
		if thrown := recover(); thrown != nil && thrown != (outsideType{}) {
			panic(thrown)
		}
	}()
	result = e.toModel(e.signature.Result, &returned)
	if e.signature.Throws {
		return e.makers[0].Call([]any{result})
	}
	return result
}

// Failure returns the failure for which a throw stands, where the function Throws.
func (e *Extern) Failure(message string) any {
	return e.makers[1].Call([]any{rt.SeqOfText(message)})
}
