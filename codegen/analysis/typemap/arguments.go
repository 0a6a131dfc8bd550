package typemap

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// withoutRest returns the source's parameters for a function of a hand-written model. A rest parameter
// stays only where it is the model's last, a sequence. Otherwise it stands for all that remain.
func (b *Builder) withoutRest(c Callable) ([]typescript.Param, error) {
	declared, modelled := c.Annotated.Params, b.paramTypes(c)
	if c.HasReceiver() && c.receiverArguments() == 0 {
		modelled = modelled[1:]
	}
	at := slices.IndexFunc(declared, func(p typescript.Param) bool { return p.Rest })
	if at < 0 || at >= len(modelled) {
		return declared, nil
	}
	rest, spelled := declared[at], b.expand(hint(declared[at].Type))
	isUntyped := len(b.expand(spelled.element())) == 0
	if len(modelled) == at+1 && b.isSequence(modelled[at]) && !spelled.are(typescript.Tuple) {
		switch {
		case !isUntyped && b.fits(modelled[at], spelled):
			return declared, nil
		case isUntyped && !rest.Forwarded:
			return nil, &report.Obstacle{
				ReasonCode: report.UnsupportedType,
				Reason:     "..." + rest.Name + " has no type, so it may be the model's sequence or hold that sequence.",
				NextStep:   "Declare its type, such as `number[]` for the first or `[number[]]` for the second.",
			}
		}
	}
	expanded := slices.Clone(declared[:at])
	for i := range modelled[at:] {
		param := typescript.Param{Name: rest.Name, Optional: true}
		if item := spelled.item(i); len(item) > 0 {
			param.Type = item[0]
		}
		expanded = append(expanded, param)
	}
	return expanded, nil
}

func (b *Builder) isSequence(t *syntax.Type) bool {
	defer b.forget(value.ID(len(b.Table)))
	id, err := b.of(t, nil)
	return err == nil && b.Table[id].Kind == value.Seq
}

// arguments arranges the parameters of a callable into the arguments of the JavaScript call.
func (c Callable) arguments() ([]manifest.Argument, error) {
	first := 0
	if c.HasReceiver() && c.receiverArguments() == 0 {
		first = 1
	}
	var arguments []manifest.Argument
	if c.Raw == nil || c.Raw.TSParams == nil {
		for i := range len(c.Params()) + c.receiverArguments() {
			rest := i < len(c.Annotated.Params) && c.Annotated.Params[i].Rest
			arguments = append(arguments, manifest.Argument{Params: []int{first + i}, Rest: rest})
		}
		return arguments, nil
	}
	for i, param := range c.Raw.TSParams {
		argument := manifest.Argument{Rest: param.Kind == "rest"}
		for _, name := range param.Binds {
			position := slices.IndexFunc(c.Raw.Params, func(p lsc.Param) bool { return p.Name == name })
			key, known := name, position >= 0
			if param.Kind == "object" && i < len(c.Annotated.Params) {
				key, known = c.Annotated.Params[i].Keys[name]
			}
			if !known || position < 0 {
				return nil, unsupported("%s: it is bound by a nested or rest pattern.", name)
			}
			argument.Params = append(argument.Params, first+position)
			if param.Kind == "object" {
				argument.Keys = append(argument.Keys, key)
			}
		}
		if argument.Params == nil {
			return nil, unsupported("Parameter %d binds no name.", i+1)
		}
		arguments = append(arguments, argument)
	}
	return arguments, nil
}
