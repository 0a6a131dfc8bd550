// Package constructs finds the places in a function at which JavaScript and the model may part
// ways, and the constants that the function uses.
package constructs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/construct"
	"xcheck/driver/data/manifest"
	"xcheck/numeric"
)

// Find returns the constructs and literals of a target, with the literals of its clauses, and by
// name those of the functions that it calls at any remove. A method is named Class.method.
func Find(metadata *lsc.Metadata, file *typescript.File, target string) (own manifest.Function, callees map[string]manifest.Function) {
	lines := strings.Split(file.Text, "\n")
	callees = map[string]manifest.Function{}
	for queue := []string{target}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		_, done := callees[name]
		if done || metadata.Extract.Function(name) == nil {
			continue
		}
		f := &finder{Metadata: metadata, file: file, lines: lines, target: target, reached: []string{name}}
		typed := metadata.Info.Function(name)
		if typed != nil && name == target {
			for _, clause := range slices.Concat(typed.Requires, typed.Ensures) {
				clause.Walk(f.literal)
			}
		}
		f.function(name)
		callees[name], queue = f.result(), append(queue, f.reached...)
	}
	own = callees[target]
	delete(callees, target)
	return own, callees
}

// AsCallee returns what Find says of a function that the target calls.
func AsCallee(metadata *lsc.Metadata, file *typescript.File, name string) manifest.Function {
	f := &finder{Metadata: metadata, file: file, lines: strings.Split(file.Text, "\n"), reached: []string{name}}
	f.function(name)
	return f.result()
}

func (f *finder) result() manifest.Function {
	slices.SortFunc(f.found, func(a, b manifest.Construct) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Detail, b.Detail))
	})
	return manifest.Function{Constructs: slices.Compact(f.found), Literals: manifest.Literals{}.With(f.literals)}
}

// finder walks one function, and the constants that it names.
type finder struct {
	*lsc.Metadata
	file     *typescript.File
	lines    []string
	target   string
	reached  []string // functions, methods and constants
	found    []manifest.Construct
	literals manifest.Literals

	current   string               // the function being walked
	line      int                  // of its current statement
	variables map[string]*variable // by name; a redeclaration replaces
	iterated  []*variable          // by the loops around the statement
}

// variable is what is known of a local name.
type variable struct {
	ty       *typescript.Type
	param    bool // it holds the caller's object
	shared   bool // its object has another name
	shallow  bool // it is a copy, or has one, that holds the same objects inside
	captured bool // by a closure that may run later
	sortedAt int  // the line on which it was sorted in place under another name
}

func (f *finder) reach(name string) {
	if !slices.Contains(f.reached, name) {
		f.reached = append(f.reached, name)
	}
}

func (f *finder) text(line int) string {
	if line < 1 || line > len(f.lines) {
		return ""
	}
	return strings.TrimSpace(f.lines[line-1])
}

func (f *finder) note(kind string) { f.noteAt(kind, f.line) }

func (f *finder) noteAt(kind string, line int) {
	f.found = append(f.found, manifest.Construct{Kind: kind, Line: line})
}

func (f *finder) noteIf(kind string, found bool) {
	if found {
		f.note(kind)
	}
}

func (f *finder) function(name string) {
	raw := f.Extract.Function(name)
	if raw == nil {
		return
	}
	f.current, f.line, f.variables = name, raw.Line, map[string]*variable{}
	for _, param := range raw.Params {
		f.variables[param.Name] = &variable{ty: f.parse(param.TSType), param: true}
	}
	for _, annotation := range raw.TypeAnnotations {
		v := f.variables[annotation.Name]
		if v != nil && f.sort(v.ty) == number {
			v.ty = ofKind(number) // the annotation replaces an alias
		}
	}
	for _, param := range raw.TSParams {
		for bound := range param.Defaults {
			if name == f.target {
				f.found = append(f.found, manifest.Construct{Kind: construct.DefaultValue, Line: raw.Line, Detail: bound})
			} else if v := f.variables[bound]; v != nil && len(v.ty.Members()) > 1 {
				f.note(construct.CalleeDefault)
			}
		}
	}
	f.block(raw.Body)
	written := f.file.Functions[name]
	f.annotations(written)
	f.exponents(written.Line, written.EndLine)
}

// exponents finds the numbers that JavaScript prints with an exponent. lsc reads such a number
// from that text and stops at the e, so its tree does not show them.
func (f *finder) exponents(first, last int) {
	for _, line := range f.file.ExponentLines {
		if first <= line && line <= last {
			f.noteAt(construct.ExponentLiteral, line)
		}
	}
}

// annotations reads from the source what leaves no mark in lsc's tree.
func (f *finder) annotations(function typescript.Function) {
	for _, line := range f.file.Annotations["assume"] {
		if function.Line <= line && line <= function.EndLine {
			f.noteAt(construct.Assumption, line)
		}
	}
	for _, line := range f.file.Annotations["skip"] {
		if line < function.Line || line > function.EndLine {
			continue
		}
		for line < function.EndLine && (f.text(line) == "" || strings.HasPrefix(f.text(line), "//")) {
			line++
		}
		if strings.HasPrefix(f.text(line), "console.") {
			f.noteAt(construct.SkippedOutput, line)
		} else {
			f.noteAt(construct.SkippedStatement, line)
		}
	}
}

func (f *finder) literal(e *lsc.Expr) {
	negated := e.Kind == "unop" && e.Op == "-"
	if negated {
		e = e.Expr
	}
	var whole numeric.Int
	var ok bool
	switch text, _ := e.Value.Text(); e.Kind {
	case "str":
		f.literals.Strings = append(f.literals.Strings, text)
	case "bigint":
		whole, ok = numeric.ParseInt(text)
	case "num":
		number, finite := e.Value.Number()
		if finite {
			whole, ok = numeric.IntOfDouble(math.Trunc(number))
		}
	}
	if negated {
		whole = whole.Neg()
	}
	if ok {
		f.literals.Ints = append(f.literals.Ints, whole)
	}
}
