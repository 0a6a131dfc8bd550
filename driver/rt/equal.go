package rt

// AreEqual is the model's == on values whose type the compiler does not spell out.
func AreEqual(x, y any) bool {
	if watching {
		switch x := x.(type) {
		case Int, Real, CodePoint, Sequence, Set, Map, MultiSet, Tuple:
			logComparison(x, y, false)
		case EqualsGeneric:
			// The fields of a datatype are the model's own comparisons, so they stay watched.
			return equalObjects(x, y)
		}
	}
	return equal(x, y)
}

// CompareChars returns a negative number, 0 or a positive one as x is below, equal to or above y.
func CompareChars(x, y CodePoint) int {
	if watching {
		logComparison(x, y, false)
	}
	return int(x) - int(y)
}

// equal compares without logging.
func equal(x, y any) bool {
	switch x := x.(type) {
	case CodePoint:
		y, ok := y.(CodePoint)
		return ok && x == y
	case Int:
		y, ok := y.(Int)
		return ok && x.n.Equal(y.n)
	case Sequence:
		y, ok := y.(Sequence)
		return ok && equalItems(x.items, y.items)
	case Real:
		y, ok := y.(Real)
		return ok && x.r.Equal(y.r)
	case Tuple:
		y, ok := y.(Tuple)
		return ok && x.equal(y)
	case Set:
		y, ok := y.(Set)
		return ok && x.equal(y)
	case Map:
		y, ok := y.(Map)
		return ok && x.equal(y)
	case MultiSet:
		y, ok := y.(MultiSet)
		return ok && x.equal(y)
	case EqualsGeneric:
		was := watching
		watching = false
		same := equalObjects(x, y)
		watching = was
		return same
	}
	return x == y || IsDafnyNull(x) && IsDafnyNull(y)
}

func equalObjects(x EqualsGeneric, y any) bool {
	Step()
	xNull, yNull := IsDafnyNull(x), IsDafnyNull(y)
	if xNull || yNull {
		return xNull && yNull
	}
	return x.EqualsGeneric(y)
}

func equalItems(xs, ys []any) bool {
	if len(xs) != len(ys) {
		return false
	}
	// Rounding up makes a deep nest of short, shared sequences cost fuel too.
	chargeItems(len(xs) + 3)
	for i, x := range xs {
		if !equal(x, ys[i]) {
			return false
		}
	}
	return true
}

// find returns the position of needle among every stride-th item, or −1.
func find(items []any, stride int, needle any) int {
	chargeItems(len(items) / stride)
	n, ok := needle.(Int)
	if ok {
		for i := 0; i < len(items); i += stride {
			item, ok := items[i].(Int)
			if ok && item.n.Equal(n.n) {
				return i
			}
		}
		return -1
	}
	for i := 0; i < len(items); i += stride {
		if equal(needle, items[i]) {
			return i
		}
	}
	return -1
}

func has(items []any, needle any) bool { return find(items, 1, needle) >= 0 }
