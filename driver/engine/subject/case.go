package subject

import "xcheck/driver/data/value"

// Case is a schedule of calls on one instance of the module. The last call is the one that is judged.
// It is the only one, unless the module keeps state between calls.
type Case []Step

// Step is one call of a Case. For a class it is the making of one object, with all the calls on that.
type Step struct {
	Args []value.Value
	// Callee is 0 for the target, and otherwise counts the job's siblings from 1.
	Callee int
	// Overlap is as report.Step has it.
	Overlap int
}

// IsCompany reports whether a step is there only for what it does to the target's calls, and is never judged.
func (s Step) IsCompany() bool { return s.Callee != 0 || s.Overlap != 0 }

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

// BesideLast returns the calls that overlap the last.
func (c Case) BesideLast() []Step {
	if len(c) < 2 {
		return nil
	}
	turns := c.Turns()
	return turns[len(turns)-1].Beside
}

// Turn is a call that ends before the next one begins, with the calls that overlap it.
type Turn struct {
	Step
	Beside []Step
}

// Turns returns the calls in the order in which they are made.
func (c Case) Turns() (turns []Turn) {
	var waiting []Step
	for _, step := range c {
		switch {
		case step.Overlap > 0:
			waiting = append(waiting, step)
		case step.Callee > 0:
			turns = append(turns, Turn{Step: step})
		default:
			turns, waiting = append(turns, Turn{step, waiting}), nil
		}
	}
	return turns
}
