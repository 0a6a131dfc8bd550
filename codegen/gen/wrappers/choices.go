package wrappers

import (
	"fmt"

	"xcheck/codegen/dafny/syntax"
)

// Where several arms of an `if case` or `while case` are enabled, the model may take any, and Dafny
// compiles the first. The scratch program picks the arm with `:|` instead, so that the choice can be
// made again in another way when JavaScript's result differs.

// openArms returns the edits that do so throughout a body.
func (p *Program) openArms(body *syntax.Node) (edits []syntax.Edit) {
	insert := func(offset int, text string) {
		edits = append(edits, syntax.Edit{From: offset, To: offset, Text: text})
	}
	for n := range syntax.All(body) {
		if n.Form != syntax.Alternatives || len(n.Args) < 2 || hasBindingGuard(n) {
			continue
		}
		arm := fmt.Sprint(p.prefix, "Arm", n.At-body.At)
		var guards []string
		for i, choice := range n.Args {
			guards = append(guards, choice.Args[0].String())
			edits = append(edits, replace(choice.Args[0].Span, fmt.Sprintf("%s == %d", arm, i)))
		}
		evaluate := fmt.Sprintf("var %sGuards := [%s];", arm, list(guards))
		pick := fmt.Sprintf("var %[1]s := (var %[1]sAny :| 0 <= %[1]sAny < %[2]d && %[1]sGuards[%[1]sAny]; %[1]sAny);", arm, len(guards))
		from, to := n.Span.Offsets()
		if n.Text == "if" {
			insert(from, "{ "+evaluate+" "+pick+" ")
		} else {
			head := p.source.TokenSpan(n.At)
			edits = append(edits, replace(head, "while true"))
			insert(armsOffset(n), fmt.Sprintf("{ %s if true !in %sGuards { break; } %s if ", evaluate, arm, pick))
		}
		insert(to, " }")
	}
	return edits
}

// hasBindingGuard recognises alternatives that are a proof, since only a proof may have such a guard.
func hasBindingGuard(alternatives *syntax.Node) bool {
	for _, choice := range alternatives.Args {
		if choice.Args[0].Form == syntax.BindingGuard {
			return true
		}
	}
	return false
}

// armsOffset returns where the arms start, with their brace if they have one.
func armsOffset(alternatives *syntax.Node) int {
	program, first := alternatives.Span.Program, alternatives.Args[0].Span.Start
	if program.At(first-1).Text == "{" {
		first--
	}
	return program.At(first).Offset
}
