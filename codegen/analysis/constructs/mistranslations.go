package constructs

import (
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/construct"
)

// switchBreaks notes each break that a case keeps in lsc's tree. lsc removes those at the top of a case,
// and in the model the others leave the loop around the switch.
func (f *finder) switchBreaks(statements []lsc.Stmt) {
	for _, s := range statements {
		switch s.Kind {
		case "break":
			f.noteAt(construct.SwitchBreak, s.Line)
		case "if":
			f.switchBreaks(s.Nested())
		}
	}
}

// noneTag notes a test for the tag "none" that the model has as `case None`. That is the constructor of
// an Option, and for any other type it is a variable, which matches everything.
func (f *finder) noneTag(s lsc.Stmt) {
	isNone := func(e *lsc.Expr) bool { return e.Kind == "str" && e.Value == `"none"` }
	at := slices.IndexFunc(s.Cases, func(arm lsc.Case) bool { return arm.Label == "none" })
	hidesOthers := at >= 0 && (at < len(s.Cases)-1 || len(s.DefaultBody) > 0)
	if s.Kind == "if" {
		hidesOthers = (s.Cond.Op == "===" || s.Cond.Op == "!==") && (isNone(s.Cond.Left) || isNone(s.Cond.Right))
	}
	if !hidesOthers {
		return
	}
	name := f.current[strings.LastIndexByte(f.current, '.')+1:]
	model := regexp.MustCompile(`(?ms)^( *)(?:function|method) ` + regexp.QuoteMeta(name) + `_?[<(].*?(\n\n|\z)`).FindString(f.Generated)
	if strings.Count(model, "case None ") <= strings.Count(model, "case Some(") {
		return
	}
	line := s.Line
	for line < f.file.Functions[f.current].EndLine && !noneLiteral.MatchString(f.text(line)) {
		line++
	}
	f.noteAt(construct.NoneTag, line)
}

var noneLiteral = regexp.MustCompile("[\"'`]none[\"'`]")
