package report

import (
	"cmp"
	"maps"
	"slices"

	"xcheck/driver/data/offsets"
)

// LineCoverage counts the lines of JavaScript or TypeScript that hold code.
type LineCoverage struct {
	Reached int            `json:"reached"`
	Total   int            `json:"total"`
	Files   []FileCoverage `json:"files"`
	// Incomplete is set when some calls could not be measured. The lines that only they ran count as unreached.
	Incomplete bool `json:"incomplete,omitempty"`
}

// FileCoverage lists the lines of one file, in order and from 1.
type FileCoverage struct {
	File      string `json:"file"` // relative to the working directory
	SHA256    string `json:"sha256"`
	Reached   []int  `json:"reached"` // in whole or in part
	Unreached []int  `json:"unreached"`
	Gaps      []Gap  `json:"gaps,omitempty"`
}

// Gap is a part of a reached line that never ran. Columns count UTF-16 units from 1, and EndColumn is
// the first after the gap.
type Gap struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndColumn int `json:"endColumn"`
}

// Add joins the coverage of a whole file to this one, in which code is reached if either reached it.
func (c *LineCoverage) Add(file FileCoverage) {
	at, known := slices.BinarySearchFunc(c.Files, file.File, func(f FileCoverage, name string) int { return cmp.Compare(f.File, name) })
	if known {
		old := c.Files[at]
		c.Reached, c.Total = c.Reached-len(old.Reached), c.Total-len(old.Reached)-len(old.Unreached)
		c.Files[at] = old.joined(file)
	} else {
		c.Files = slices.Insert(c.Files, at, file)
	}
	added := c.Files[at]
	c.Reached, c.Total = c.Reached+len(added.Reached), c.Total+len(added.Reached)+len(added.Unreached)
}

// missedColumns returns, for each reached line, the columns of its gaps.
func (f FileCoverage) missedColumns() map[int]offsets.Set {
	missed := map[int]offsets.Set{}
	for _, line := range f.Reached {
		missed[line] = nil
	}
	for _, gap := range f.Gaps {
		columns := missed[gap.Line]
		columns.Mark(gap.Column, gap.EndColumn, true)
		missed[gap.Line] = columns
	}
	return missed
}

func (f FileCoverage) joined(other FileCoverage) FileCoverage {
	missed := f.missedColumns()
	for line, columns := range other.missedColumns() {
		own, reached := missed[line]
		if reached {
			columns = own.Without(own.Without(columns))
		}
		missed[line] = columns
	}
	both := FileCoverage{File: f.File, SHA256: f.SHA256, Reached: []int{}, Unreached: []int{}}
	for _, line := range slices.Sorted(maps.Keys(missed)) {
		both.Reached = append(both.Reached, line)
		for start, end := range missed[line].Spans() {
			both.Gaps = append(both.Gaps, Gap{line, start, end})
		}
	}
	for _, line := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Unreached, other.Unreached)))) {
		_, reached := missed[line]
		if !reached {
			both.Unreached = append(both.Unreached, line)
		}
	}
	return both
}
