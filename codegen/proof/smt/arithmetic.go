package smt

import "xcheck/numeric"

// A linear combination has one form: a list of multiples in the order of their terms' ranks, which ends
// in a constant. A term that is taken once, with nothing added, stands for itself.

var one = numeric.IntOf(1)

// split takes the first multiple off a term that is not a constant.
func (t Term) split() (factor numeric.Int, of, rest Term) {
	if t.is(sum) {
		return t.value(), t.arg(0), t.arg(1)
	}
	return one, t, Zero
}

func join(factor numeric.Int, of, rest Term) Term {
	switch {
	case factor.IsZero():
		return rest
	case rest == Zero && factor.Equal(one):
		return of
	}
	return makeTerm(sum, "", factor, of, rest)
}

// Add returns t + u.
func (t Term) Add(u Term) Term {
	switch {
	case u == Zero:
		return t
	case t.is(number) && u.is(number):
		return Big(t.value().Add(u.value()))
	case t.is(number):
		return u.Add(t)
	}
	factor, of, rest := t.split()
	if u.is(number) {
		return join(factor, of, rest.Add(u))
	}
	otherFactor, other, otherRest := u.split()
	switch {
	case of == other:
		return join(factor.Add(otherFactor), of, rest.Add(otherRest))
	case of.rank() <= other.rank():
		return join(factor, of, rest.Add(u))
	}
	return join(otherFactor, other, t.Add(otherRest))
}

func (t Term) times(by numeric.Int) Term {
	if t.is(number) {
		return Big(t.value().Mul(by))
	}
	factor, of, rest := t.split()
	return join(factor.Mul(by), of, rest.times(by))
}

// Neg returns −t.
func (t Term) Neg() Term { return t.times(one.Neg()) }

// Sub returns t − u.
func (t Term) Sub(u Term) Term { return t.Add(u.Neg()) }

// Mul returns t × u.
func (t Term) Mul(u Term) Term {
	switch {
	case u.is(number):
		return t.times(u.value())
	case t.is(number):
		return u.times(t.value())
	case u.rank() < t.rank():
		t, u = u, t
	}
	return makeTerm(product, "", numeric.Int{}, t, u)
}

// Div is Dafny's division, whose remainder is never negative. Division by zero gives an unknown integer.
func (t Term) Div(u Term) Term {
	switch {
	case u == One:
		return t
	case t.is(number) && u.is(number) && u != Zero:
		return Big(t.value().Div(u.value()))
	}
	return makeTerm(quotient, "", numeric.Int{}, t, u)
}

// Mod is the remainder of Div.
func (t Term) Mod(u Term) Term {
	if t.is(number) && u.is(number) && u != Zero {
		return Big(t.value().Mod(u.value()))
	}
	return makeTerm(remainder, "", numeric.Int{}, t, u)
}

// FloorDiv returns t / u, rounded down.
func (t Term) FloorDiv(u Term) Term { return If(Zero.Less(u), t.Div(u), t.Neg().Div(u.Neg())) }

// CeilDiv returns t / u, rounded up.
func (t Term) CeilDiv(u Term) Term { return t.Neg().FloorDiv(u).Neg() }

// TruncDiv returns t / u, rounded towards zero.
func (t Term) TruncDiv(u Term) Term { return If(t.Less(Zero), t.Neg().Div(u).Neg(), t.Div(u)) }

// Rem is the remainder of TruncDiv, which has the sign of t.
func (t Term) Rem(u Term) Term { return If(t.Less(Zero), t.Neg().Mod(u).Neg(), t.Mod(u)) }

// Abs returns |t|.
func (t Term) Abs() Term { return If(t.Less(Zero), t.Neg(), t) }

// Min returns the smaller of two integers.
func (t Term) Min(u Term) Term { return If(t.AtMost(u), t, u) }

// Max returns the larger of two integers.
func (t Term) Max(u Term) Term { return If(t.AtMost(u), u, t) }
