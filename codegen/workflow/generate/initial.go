package generate

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// wrapInitialState stands in for the constructor that lsc does not model. It serves a constructor
// that gives each modelled field a parameter, a literal or an empty collection, and no other.
func (c *compilation) wrapInitialState(k *class, maker *operation) {
	maker.obstacle = &report.Obstacle{ReasonCode: report.UnsupportedType, Reason: "The model has no constructor."}
	at := slices.IndexFunc(k.methods, func(t *target) bool { return t.wrappers != nil && t.Method != "" })
	if at < 0 || len(k.declared.Constructors) != 1 {
		return
	}
	class, params := k.methods[at].Params[0].Type, k.declared.Constructors[0].Params
	signature := manifest.Signature{Name: k.name, Params: make([]manifest.Param, len(params))}
	var fromParam []int
	var otherwise []string
	for _, field := range c.types.Table[class].Variants[0].Fields {
		initial := k.declared.Initial[field.Name]
		expression := c.initialExpression(initial, field.Type)
		if initial.Param > 0 {
			param, isOptional := &signature.Params[initial.Param-1], c.types.Table[field.Type].Kind == value.Optional
			if param.Type != 0 && param.Type != field.Type || params[initial.Param-1].Optional && !isOptional || params[initial.Param-1].Rest {
				return
			}
			*param = manifest.Param{Name: params[initial.Param-1].Name, Type: field.Type}
		} else if expression == "" {
			return
		}
		fromParam, otherwise = append(fromParam, initial.Param), append(otherwise, expression)
	}
	if slices.ContainsFunc(signature.Params, func(param manifest.Param) bool { return param.Type == 0 }) {
		return
	}
	for position := range params {
		maker.Arguments = append(maker.Arguments, manifest.Argument{Params: []int{position}})
	}
	maker.signature, maker.obstacle = signature, nil
	maker.wrappers = c.scratch.AddInitialState(signature, class, fromParam, otherwise)
}

// plainText needs no escape in Dafny.
var plainText = regexp.MustCompile(`^[ !#-\[\]-~]*$`)

// initialExpression writes a constant as Dafny, or returns "" where it cannot.
func (c *compilation) initialExpression(initial typescript.Initial, id value.ID) string {
	t, model := c.types.Table[id], c.types.Models[id]
	number, isNumber := initial.Literal.(float64)
	text, isText := initial.Literal.(string)
	variant := slices.IndexFunc(t.Variants, func(v value.Variant) bool { return v.Tag == initial.Literal })
	isWhole := isNumber && number == math.Trunc(number) && math.Abs(number) < 1<<53
	switch {
	case t.TellsNull() && initial.Empty == "absent": // which does not say whether it is null
		return ""
	case t.Kind == value.Optional && initial.Empty == "absent":
		return model.Type + "." + model.Constructors[0].Name
	case t.Kind == value.Optional && c.initialExpression(initial, t.Elem) != "":
		return model.Type + "." + model.Constructors[1].Name + "(" + c.initialExpression(initial, t.Elem) + ")"
	case t.Kind == value.Seq && initial.Empty == "array":
		return "[]"
	case t.Kind == value.Set && initial.Empty == "set":
		return "{}"
	case t.Kind == value.Map && initial.Empty == "map":
		return "map[]"
	case t.Kind == value.Bool && (initial.Literal == true || initial.Literal == false):
		return fmt.Sprint(initial.Literal)
	case t.Kind == value.Int && isWhole && (t.Min == nil || number >= 0):
		return fmt.Sprintf("%.0f", number)
	case t.Kind == value.Real && isWhole:
		return fmt.Sprintf("%.1f", number)
	case t.Kind == value.String && isText && plainText.MatchString(text):
		return `"` + text + `"`
	case t.Form == value.Enum && initial.Literal != nil && variant >= 0:
		return model.Type + "." + model.Constructors[variant].Name
	}
	return ""
}
