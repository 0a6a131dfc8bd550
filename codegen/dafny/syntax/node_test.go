package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"xcheck/codegen/dafny/syntax"
)

// bracketed shows the shape of a tree: each node that has parts stands in ‹ and ›.
func bracketed(n *syntax.Node) string {
	if len(n.Children()) == 0 {
		return n.String()
	}
	return "‹" + n.Rewrite(func(part *syntax.Node) (string, bool) {
		if part == n {
			return "", false
		}
		return bracketed(part), true
	}) + "›"
}

func unbracketed(shape string) string {
	return strings.NewReplacer("‹", "", "›", "").Replace(shape)
}

func TestShapesOfExpressions(t *testing.T) {
	for _, shape := range []string{
		"‹‹x as real› < ‹y as real››",
		"‹‹x as int› < ‹-1››",
		"‹x<‹-1››",
		"‹a <==> ‹b ==> ‹c ==> ‹d && e››››",
		"‹‹a <== b› <== c›",
		"‹&& ‹‹a && b› && c››",
		"‹0 <= i < ‹‹|s|› - 1››",
		"‹‹a << 2› > ‹b >> ‹1 + 1›››",
		"‹‹a * ‹b & c›› + d›",
		"‹‹|‹set ‹x | ‹x in s›››|› == ‹|t|››",
		"‹a !! ‹!‹!b›››",
		"‹f<int>(x)›",
		"‹f(‹a < b›, ‹c > d›)›",
		"‹‹‹‹p.0›.1›.(‹w := 1›)›[‹i + 1›..]›",
		"‹‹s[i := 0]›[1 : 2]›",
		"‹forall ‹x: nat <- s | ‹x > 0››, y :: ‹x != y››",
		"‹map ‹k | ‹k in m›› :: k := ‹m[k]››",
		"‹1 + ‹if a then 2 else ‹3 + 4›››",
		"‹var ‹(a, b)› := ‹f(x)›; ‹a + b››",
		"‹‹‹Lemma(x)›;› ‹‹assert x by { }› x››",
		"‹(x, y) requires ‹x > y› => ‹x - y››",
		"‹match t ‹case ‹A | ‹B(_)›› => 0› ‹case ‹-1› => ‹x => x›››",
		"‹var v :- ‹f()›; ‹old@Before(‹v.n›)››",
		"‹t decreases to ‹multiset{1}››",
	} {
		got := bracketed(parse(t, "function f(): T { "+unbracketed(shape)+" }").Decls[0].Body.Args[0])
		if got != shape {
			t.Errorf(" got %s\nwant %s", got, shape)
		}
	}
}

func TestShapesOfStatements(t *testing.T) {
	for _, shape := range []string{
		"‹‹a[i]›, b := *, ‹new int[2](‹_ => 0›)›;›",
		"‹if ‹s == {}› { } else ‹if * ‹{ return; }›››",
		"‹if ‹case a => ‹‹x := 1;› break;›› ‹case ‹y :| ‹y > 0›› => ‹‹print y;››››",
		"‹while ‹i < n› invariant ‹i in ‹{1}›› decreases * { }›",
		"‹for i := n downto 0 modifies ‹a`f› { }›",
		"‹forall ‹i | ‹0 <= i›› ensures ‹P(i)› { }›",
		"‹calc == { a; <= { } b; }›",
		"‹reveal ‹f()›, Label;›",
		"‹reveal := hide;›",
		"‹‹‹o.m<int>›(‹x := 1›)› by { }›",
	} {
		got := bracketed(parse(t, "method m() { "+unbracketed(shape)+" }").Decls[0].Body.Args[0])
		if got != shape {
			t.Errorf(" got %s\nwant %s", got, shape)
		}
	}
}

// Each x is followed by the number, from 1, of the x that declares it, or by 0 for the constant.
func TestScopes(t *testing.T) {
	for _, marked := range []string{
		"function f(x: int): int { (var x := x/*1*/; x/*2*/) + x/*1*/ }",
		"function f(): (x: int) ensures x/*1*/ > 0 { x/*0*/ }",
		"function f(): int { var x :| x/*1*/ > 0; x/*1*/ }",
		"predicate p() { (forall x <- x/*0*/ | x/*1*/ :: x/*1*/) && x/*0*/ }",
		"function f(): int { if x :| x/*1*/ then x/*1*/ else x/*0*/ }",
		"function f(): int { match t case A(x: int) => x/*1*/ case B => (x => x/*2*/)(x/*0*/) }",
		"method m() returns (x: int) { { var x := x/*1*/; x/*2*/ := 1; } x/*1*/ := 2; }",
		"method m() { for x := x/*0*/ to 2 invariant x/*1*/ > 0 { print x/*1*/; } print x/*0*/; }",
		"method m() { if case a => var x := 1; print x/*1*/; case b => print x/*0*/; }",
		"type T = x: int | x/*1*/ > 0 witness x/*0*/",
	} {
		program := parse(t, "const x := 1 "+marked)
		numbers := map[int]int{}
		for i, token := range program.Tokens[2:] {
			if token.Text == "x" && !strings.HasPrefix(program.Text[token.EndOffset():], "/*") {
				numbers[i+2] = len(numbers) + 1
			}
		}
		checked := 0
		for n := range syntax.All(program.Decls[1].Nodes()...) {
			if !n.Is(syntax.Name, "x") {
				continue
			}
			number := 0
			if n.Binder != nil {
				number = numbers[n.Binder.At]
			}
			if strings.HasPrefix(program.Text[n.Token().EndOffset():], fmt.Sprintf("/*%d*/", number)) {
				checked++
			}
		}
		if checked != strings.Count(marked, "/*") {
			t.Errorf("only %d names are bound as marked in %s", checked, marked)
		}
	}
}
