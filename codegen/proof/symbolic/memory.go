package symbolic

import "xcheck/codegen/proof/smt"

// Cell is the only thing that changes while code runs: a variable, a field, or the contents of an object.
// The path sees each write, which is how a proof by induction knows what a loop changes.
type Cell struct {
	value Value
	born  Moment
}

// Moment is a point of a path.
type Moment struct{ cells, writes int }

type memory struct {
	cells  int
	writes []*Cell
}

// Value returns what the cell holds, which is nil where that is not known.
func (c *Cell) Value() Value { return c.value }

// IsOlderThan reports whether the cell was there at a moment.
func (c *Cell) IsOlderThan(moment Moment) bool { return c.born.cells < moment.cells }

// Now returns the present moment.
func (p *Path) Now() Moment { return Moment{p.cells, len(p.writes)} }

// NewCell returns a cell that holds a value.
func (p *Path) NewCell(v Value) *Cell {
	cell := &Cell{v, p.Now()}
	p.cells++
	return cell
}

// Continue makes the cells of another path, which has ended, older than all of this one.
func (p *Path) Continue(ended Moment) { p.cells = ended.cells }

// Write changes a cell.
func (p *Path) Write(cell *Cell, v Value) {
	cell.value, p.writes = v, append(p.writes, cell)
}

// Written returns the cells that were there at a moment, and have been written since.
func (p *Path) Written(since Moment) map[*Cell]bool {
	changed := map[*Cell]bool{}
	for _, cell := range p.writes[since.writes:] {
		if cell.IsOlderThan(since) {
			changed[cell] = true
		}
	}
	return changed
}

// Slot is a cell that a loop can reach, under a name that is the same on every path.
type Slot struct {
	Name  string
	Label string // the variable's name as written, which hints at its partner on the other side
	Cell  *Cell
	// Holder is the object whose contents the cell holds, or nil.
	Holder Value
}

// Loop is anything that repeats: a statement, or a built-in that goes through a collection. An
// interpreter does not run it itself, but hands it to code that either unrolls it or uses induction.
type Loop struct {
	// Site is the same wherever the model reaches one loop through the same calls.
	Site string
	// Slots lists the cells that the loop may change, in the order of their declaration.
	Slots func() []Slot
	// Invariant assumes what Dafny has proved of the head of the loop. It may be nil.
	Invariant func()
	// Round runs from the head of the loop, and reports whether it got back there.
	Round func() (again bool)
}

// Walk returns the loop that calls visit with each index below a length, until that returns false. Its
// slots are that index and the state, which may be nil.
func (p *Path) Walk(length func() smt.Term, state *Cell, visit func(index smt.Term) (more bool)) Loop {
	index := p.NewCell(Int{smt.Zero})
	slots := []Slot{{Name: "state", Label: "state", Cell: state}, {Name: "index", Label: "index", Cell: index}}
	if state == nil {
		slots = slots[1:]
	}
	return Loop{
		Slots: func() []Slot { return slots },
		Round: func() bool {
			at := p.Integer(index.value)
			p.Assume(smt.Zero.AtMost(at)) // nothing else can write to it
			if !p.Branch(at.Less(length())) || !visit(at) {
				return false
			}
			p.Write(index, Int{at.Add(smt.One)})
			return true
		},
	}
}

// Integer returns the term of a value that must be an integer.
func (p *Path) Integer(v Value) smt.Term {
	n, isInt := p.Open(v).(Int)
	if !isInt {
		panic(p.Stuck("a value that is not known to be an integer"))
	}
	return n.Term
}
