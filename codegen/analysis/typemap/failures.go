package typemap

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// Fallible is a datatype such as Result, of which one constructor is a success and the others are failures.
type Fallible struct {
	Type     string
	Success  Constructor // with one field, or none
	Failures []Constructor

	decl  *syntax.Decl
	value *syntax.Type // what Success holds
}

// failureNames are the constructors that count as failures in a type that does not say.
var failureNames = []string{"None", "Failure", "Fail", "Err", "Error"}

// SuccessOf returns the one constructor of a datatype that is no failure, or nil. The failures are
// those marked {:throws}, or else those that IsFailure tests for, or else those named like one.
func SuccessOf(decl *syntax.Decl) *syntax.Variant {
	fails := func(v syntax.Variant) bool { return slices.Contains(failureNames, v.Name) }
	tested, negated := failureTest(decl)
	switch {
	case isMarkedThrowing(decl):
		fails = func(v syntax.Variant) bool { return v.HasAttribute("throws") }
	case tested != nil:
		fails = func(v syntax.Variant) bool { return slices.Contains(tested, v.Name) != negated }
	}
	successes := slices.DeleteFunc(slices.Clone(decl.Variants), fails)
	if len(successes) != 1 || len(decl.Variants) < 2 || len(successes[0].Fields) > 1 {
		return nil
	}
	return &successes[0]
}

func isMarkedThrowing(decl *syntax.Decl) bool {
	return slices.ContainsFunc(decl.Variants, func(v syntax.Variant) bool { return v.HasAttribute("throws") })
}

// failureTest reads an IsFailure of the form `A? || B?`, or its negation.
func failureTest(decl *syntax.Decl) (constructors []string, negated bool) {
	at := slices.IndexFunc(decl.Members, func(d *syntax.Decl) bool { return d.Name == "IsFailure" && d.Body != nil })
	if at < 0 {
		return nil, false
	}
	test := decl.Members[at].Body.Ungrouped()
	if test.Is(syntax.Unary, "!") {
		test, negated = test.Args[0], true
	}
	for n := range syntax.All(test) {
		constructor, isTest := strings.CutSuffix(n.Text, "?")
		switch {
		case isTest:
			constructors = append(constructors, constructor)
		case !n.Is(syntax.Binary, "||") && n.Form != syntax.This && n.Form != syntax.Group:
			return nil, false
		}
	}
	return constructors, negated
}

// Fallible describes the result of a callable, or returns nil where that is not of such a type.
func (b *Builder) Fallible(c Callable) *Fallible {
	outs := Compiled(c.Decl.Results)
	if len(outs) != 1 {
		return nil
	}
	t, decl := b.unaliased(b.closed(outs[0].Type, c.Decl, nil))
	if decl == nil || decl.Kind != syntax.Datatype || SuccessOf(decl) == nil {
		return nil
	}
	f := &Fallible{Type: written(t), decl: decl, value: &syntax.Type{Kind: syntax.Tuple}}
	for _, variant := range decl.Variants {
		constructor, isSuccess := Constructor{Name: variant.Name}, variant.Name == SuccessOf(decl).Name
		for _, field := range variant.Fields {
			closed := b.closed(field.Type, decl, t.Args)
			constructor.Fields = append(constructor.Fields, Field{field.Name, written(closed)})
			if isSuccess {
				f.value = closed
			}
		}
		if isSuccess {
			f.Success = constructor
		} else {
			f.Failures = append(f.Failures, constructor)
		}
	}
	return f
}

// returnsBareValue reports whether JavaScript returns only what a success holds, and so throws for a
// failure. Whole is the model's result type.
func (b *Builder) returnsBareValue(f *Fallible, whole *syntax.Type, spelled hints) bool {
	spelled = b.expand(spelled)
	absent, present := spelled.optional()
	switch {
	case isMarkedThrowing(f.decl):
		return true
	case len(spelled) == 0:
		return false
	case isUsualOption(f.decl) && b.isOptional(f.decl, spelled) && absent == nil:
		return true
	case len(present) == 0:
		return f.Success.Fields == nil || written(f.value) == "()"
	}
	return !b.fits(whole, spelled) && b.fits(f.value, spelled)
}

// fits reports whether the source's type spells one of the model's, and records nothing.
func (b *Builder) fits(t *syntax.Type, spelled hints) bool {
	defer b.forget(value.ID(len(b.Table)))
	_, err := b.of(t, spelled)
	return err == nil
}

// successFlags are the Boolean properties that tell the members of a result's union apart, each
// with the value that it has in a success.
var successFlags = map[string]bool{
	"ok": true, "isok": true, "success": true, "issuccess": true, "valid": true,
	"err": false, "iserr": false, "iserror": false, "failed": false, "isfailure": false,
}

// flaggedLayout pairs a fallible type with `{ ok: true, … } | { ok: false, … }`. It reports false for
// any other pair of types.
func (b *Builder) flaggedLayout(decl *syntax.Decl, objects hints) (l layout, isFlagged bool, err error) {
	success := SuccessOf(decl)
	at := slices.IndexFunc(objects.first().Properties, func(p typescript.Property) bool {
		_, isFlag := successFlags[names.Fold(p.Name)]
		return isFlag && memberWith(objects, p.Name, true) != nil && memberWith(objects, p.Name, false) != nil
	})
	if success == nil || len(decl.Variants) != 2 || at < 0 {
		return l, false, nil
	}
	l = layout{name: syntax.Restore(decl.Name), form: value.Tagged, tagField: objects.first().Properties[at].Name}
	for _, variant := range decl.Variants {
		flag := (variant.Name == success.Name) == successFlags[names.Fold(l.tagField)]
		spelling, member := variantLayout{tag: flag}, memberWith(objects, l.tagField, flag)
		others := slices.DeleteFunc(slices.Clone(member.Properties), func(p typescript.Property) bool { return p.Name == l.tagField })
		for _, field := range variant.Fields {
			name := syntax.Restore(field.Name)
			if len(variant.Fields) == 1 && len(others) == 1 { // such as `data` for `value`
				name = others[0].Name
			}
			paired, err := b.pairField(name, member)
			if err != nil {
				return l, true, err
			}
			spelling.properties = append(spelling.properties, paired)
		}
		l.variants = append(l.variants, spelling)
	}
	return l, true, nil
}

// memberWith returns the member of a union in which a property has just one value, or nil.
func memberWith(objects hints, field string, flag bool) *typescript.Type {
	for _, member := range objects[0].Members() {
		tags := tagsOf(member, field)
		if len(tags) == 1 && tags[0].Value == flag {
			return member
		}
	}
	return nil
}
