package subject

import "xcheck/driver/data/value"

// Case is a schedule of calls on one instance of the module. The last call is the one that is judged.
// It is the only one, unless the module keeps state between calls.
type Case []Step

// Step is one call of a Case.
type Step struct {
	Args []value.Value
}

// Alone returns the case of one call.
func Alone(args []value.Value) Case { return Case{{Args: args}} }

// Last returns the arguments of the call that is judged.
func (c Case) Last() []value.Value { return c[len(c)-1].Args }

// Earlier returns the calls before the last. Appending to them leaves the case as it is.
func (c Case) Earlier() Case { return c[: len(c)-1 : len(c)-1] }

// Then returns a copy of the calls, with one more after them.
func (c Case) Then(args []value.Value) Case { return append(c[:len(c):len(c)], Step{Args: args}) }

// WithLast returns the case with other arguments for its last call.
func (c Case) WithLast(args []value.Value) Case { return c.Earlier().Then(args) }
