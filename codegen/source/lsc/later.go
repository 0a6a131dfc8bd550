package lsc

// After 0.6.0, lsc tells null from undefined, and its typed trees have had two notations for that. Ty and
// Expr hold one of them, and this file reads the other into it.

import "encoding/json"

// UnmarshalJSON reads a type in either notation.
func (t *Ty) UnmarshalJSON(data []byte) error {
	type plain Ty
	read := struct {
		*plain
		Absent string `json:"absent"`
	}{plain: (*plain)(t)}
	err := json.Unmarshal(data, &read)
	switch {
	case t.Kind == "nullish" && t.Inner != nil: // T | null | undefined
		t.Kind, t.Nullish = "optional", "both"
	case t.Kind == "null":
		t.Kind, t.Nullish = "nullish", "null"
	case read.Absent != "":
		t.Nullish = read.Absent
	}
	return err
}

// dropUnwrap replaces the read of an optional that is known to be present by the optional itself, under the
// narrower type. JavaScript spells the two alike.
func (e *Expr) dropUnwrap() {
	if e.Kind == "checkedUnwrap" && e.Expr != nil {
		e.Expr.Ty = e.Ty
		*e = *e.Expr
	}
}
