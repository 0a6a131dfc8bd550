package value

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"xcheck/driver/data/wtf8"
)

// Dafny returns v in Dafny's notation, with constructors unqualified. A part that the model cannot
// hold is shown as JavaScript.
func (t Table) Dafny(id ID, v Value) string {
	if v.isOutside() {
		return t.Display(id, v)
	}
	//exhaustive:enforce
	switch typ := &t[id]; typ.Kind {
	case Bool:
		return strconv.FormatBool(v.Tag == 1)
	case Int:
		return v.Int.String()
	case Real:
		return v.AsReal().String()
	case Char:
		return dafnyLiteral(v.Text, '\'')
	case String:
		return dafnyLiteral(v.Text, '"')
	case Seq:
		return "[" + t.dafnyItems(id, v) + "]"
	case Set:
		return "{" + t.dafnyItems(id, v) + "}"
	case Map:
		return "map[" + t.dafnyItems(id, v) + "]"
	case Optional:
		if len(v.Items) == 0 {
			return typ.ConstructorOf(typ.OptionalVariant(&v))
		}
		return typ.ConstructorOf(1) + "(" + t.dafnyItems(id, v) + ")"
	case Data:
		if len(v.Items) == 0 {
			return typ.Variants[v.Tag].Name
		}
		return typ.Variants[v.Tag].Name + "(" + t.dafnyItems(id, v) + ")"
	case Token:
		return cmp.Or(typ.Name, "token") + "#" + v.Int.String()
	case Function:
		return t.dafnyFunction(typ, v)
	case Void, Tuple:
	}
	return "(" + t.dafnyItems(id, v) + ")"
}

func (t Table) dafnyItems(id ID, v Value) string {
	var text strings.Builder
	for i, item := range v.Items {
		if t[id].Kind == Map && i%2 == 1 {
			text.WriteString(" := ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(t.Dafny(t.Child(id, v, i), item))
	}
	return text.String()
}

func (t Table) dafnyFunction(typ *Type, v Value) string {
	params := make([]string, len(typ.Items))
	for i := range params {
		params[i] = "x" + strconv.Itoa(i)
	}
	text := "(" + strings.Join(params, ", ") + ") => "
	for row := 1; row < len(v.Items); row += 2 {
		tests := make([]string, len(params))
		for i, param := range typ.Items {
			tests[i] = params[i] + " == " + t.Dafny(param, v.Items[row].Items[i])
		}
		text += "if " + cmp.Or(strings.Join(tests, " && "), "true") + " then " + t.Dafny(typ.Elem, v.Items[row+1]) + " else "
	}
	return text + t.Dafny(typ.Elem, v.Items[0])
}

var dafnyEscapes = map[rune]string{'\\': `\\`, 0: `\0`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// dafnyLiteral escapes whatever would be invisible, so that different strings look different.
func dafnyLiteral(content string, quote rune) string {
	var text strings.Builder
	text.WriteRune(quote)
	for _, r := range wtf8.Runes(content) {
		switch escape, short := dafnyEscapes[r]; {
		case short:
			text.WriteString(escape)
		case r == quote:
			text.WriteString(`\` + string(r))
		case !unicode.IsPrint(r) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point):
			fmt.Fprintf(&text, `\U{%04X}`, r)
		default:
			text.WriteRune(r)
		}
	}
	text.WriteRune(quote)
	return text.String()
}
