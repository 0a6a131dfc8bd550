package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// A string is held as the model's characters, which are usually Unicode scalars. What counts in UTF-16
// first takes the string apart into code units, and puts those together again.

const surrogateBits = 1 << 10

func (in *Interpreter) codes(s symbolic.Seq) (codes []smt.Term) {
	for _, item := range in.Items(s) {
		codes = append(codes, in.Code(item))
	}
	return codes
}

func textOf(codes []smt.Term) (s symbolic.Seq) {
	for _, code := range codes {
		s.Parts = append(s.Parts, symbolic.Part{Item: symbolic.Char{Term: code}})
	}
	return s
}

func (in *Interpreter) units(s symbolic.Seq) symbolic.Seq {
	if in.UTF16 {
		return s
	}
	var units []smt.Term
	for _, code := range in.codes(s) {
		beyond := code.Sub(smt.Int(symbolic.FirstAstral))
		if in.Branch(beyond.Less(smt.Zero)) {
			units = append(units, code)
			continue
		}
		high := beyond.Div(smt.Int(surrogateBits)).Add(smt.Int(symbolic.FirstSurrogate))
		units = append(units, high, beyond.Mod(smt.Int(surrogateBits)).Add(smt.Int(symbolic.FirstLowSurrogate)))
	}
	return textOf(units)
}

func (in *Interpreter) fromUnits(s symbolic.Seq) symbolic.Seq {
	if in.UTF16 {
		return s
	}
	var codes []smt.Term
	for units := in.codes(s); len(units) > 0; units = units[1:] {
		code := units[0]
		if in.Branch(code.Between(smt.Int(symbolic.FirstSurrogate), smt.Int(symbolic.LastSurrogate))) {
			high := code.Sub(smt.Int(symbolic.FirstSurrogate))
			if units = units[1:]; len(units) == 0 || !in.Branch(high.Less(smt.Int(surrogateBits))) {
				panic(in.Stuck("a string with half a surrogate pair"))
			}
			low := units[0].Sub(smt.Int(symbolic.FirstLowSurrogate))
			if !in.Branch(low.Indexes(smt.Int(surrogateBits))) {
				panic(in.Stuck("a string with half a surrogate pair"))
			}
			code = high.Mul(smt.Int(surrogateBits)).Add(low).Add(smt.Int(symbolic.FirstAstral))
		}
		codes = append(codes, code)
	}
	return textOf(codes)
}

// codePoints returns what for…of goes through.
func (in *Interpreter) codePoints(s symbolic.Seq) symbolic.Seq {
	if in.UTF16 {
		panic(in.Stuck("going through the code points of a string"))
	}
	return s
}

// unitAt is s[index].
func (in *Interpreter) unitAt(s symbolic.Seq, index smt.Term) Value {
	units := in.units(s)
	if !in.Branch(index.Indexes(in.Len(units))) {
		return Undefined{}
	}
	return in.fromUnits(symbolic.SeqOf(in.Item(units, index)))
}

// precedes is < on strings.
func (in *Interpreter) precedes(a, b symbolic.Seq) smt.Term {
	x, y := in.codes(in.units(a)), in.codes(in.units(b))
	isBefore := smt.Bool(len(x) < len(y))
	for i := min(len(x), len(y)) - 1; i >= 0; i-- {
		isBefore = x[i].Less(y[i]).Or(x[i].Equals(y[i]).And(isBefore))
	}
	return isBefore
}
