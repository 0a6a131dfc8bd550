package symbolic

import "fmt"

// Position is a place in one of the two programs.
type Position struct {
	InModel bool
	Line    int // of the model's text
	Offset  int // in the JavaScript
}

// Stop ends a path early. It is thrown with panic and caught by Try.
type Stop struct {
	Kind   StopKind
	Reason string // a noun phrase, such as "a regular expression"
	At     Position
}

// StopKind says what a Stop means for the proof.
type StopKind uint8

// The kinds.
const (
	// Stuck is code that is not understood. Nothing is proved unless no input gets there.
	Stuck StopKind = iota
	// Differs is JavaScript that does what the model does not.
	Differs
	// Exhausted is a search that has reached a limit on its work.
	Exhausted
	// Excluded is an input outside the domain or the bounds, of which nothing is claimed.
	Excluded
	// Paused is the end of one round of a loop that is proved by induction.
	Paused
)

// Stuck returns the Stop for a construct that is not understood.
func (p *Path) Stuck(format string, args ...any) *Stop {
	return &Stop{Stuck, fmt.Sprintf(format, args...), p.At}
}

// Differs returns the Stop for a departure from the model.
func (p *Path) Differs(format string, args ...any) *Stop {
	return &Stop{Differs, fmt.Sprintf(format, args...), p.At}
}

// Impossible returns the Stop for a branch that the path's assumptions rule out.
func (p *Path) Impossible() *Stop { return &Stop{Excluded, "an impossible case", p.At} }

// OutOfBounds returns the Stop for an input on which the model takes too many steps.
func (p *Path) OutOfBounds() *Stop {
	p.Partial = true
	return &Stop{Excluded, "too many steps", p.At}
}

// Try runs some code, and returns the Stop that ended it, or nil.
func Try(code func()) (stop *Stop) {
	defer func() {
		if thrown := recover(); thrown != nil {
			var isStop bool
			if stop, isStop = thrown.(*Stop); !isStop {
				panic(thrown)
			}
		}
	}()
	code()
	return nil
}
