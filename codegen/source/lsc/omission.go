package lsc

import (
	"fmt"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

// Omission is a function or a constant that the model lacks, because lsc refuses it or something
// that it needs, or does not take it for marked.
type Omission struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Needs names the declaration that lsc refuses, if that is another one.
	Needs   string  `json:"needs,omitempty"`
	Refusal refusal `json:"refusal"`

	// oversight is set, in place of Refusal, where lsc says nothing of it.
	oversight *report.Obstacle
}

// Omissions lists what lsc refuses, and then the functions with a mark or a clause of which it says nothing.
func (m *Metadata) Omissions(source *typescript.File) []Omission {
	omissions, known := slices.Clone(m.Omitted), m.Info.Names()
	for _, omission := range omissions {
		known = append(known, omission.Name)
	}
	overlook := func(functions []typescript.Marked, explain func(typescript.Marked) *report.Obstacle) {
		for _, f := range functions {
			if !slices.Contains(known, f.Name) {
				omissions, known = append(omissions, Omission{Name: f.Name, Line: f.Line, oversight: explain(f)}), append(known, f.Name)
			}
		}
	}
	overlook(source.Marked, passedOver)
	overlook(source.Misspaced, Misspaced)
	overlook(source.Specified, unmarked)
	return omissions
}

func passedOver(f typescript.Marked) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.MetadataFailed,
		Reason:     "It is marked `//@ verify`, but lsc passes over the mark, so nothing is proved of it.",
		NextStep:   "Make it a function declaration, a constant that holds an arrow function, or a method of a class, at the top level. Give the mark a line of its own in the body.",
		Location:   report.Location{Line: f.Line},
	}
}

// Misspaced explains a function in which lsc ignores a mark or a clause. The location lacks its file.
func Misspaced(f typescript.Marked) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.MissingMark,
		Reason:     "lsc takes this line for an ordinary comment, so what it asks is not proved.",
		NextStep:   "Start it with exactly `//@ `, with the space after the @.",
		Location:   report.Location{Line: f.MarkLine},
	}
}

func unmarked(f typescript.Marked) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.MissingMark,
		Reason:     "It has annotations but no `//@ verify`, so lsc leaves it out and nothing is proved of it.",
		NextStep:   fmt.Sprintf("Add `//@ verify` to %s, or `//@ skip` above it to leave it out on purpose.", f.Name),
		Location:   report.Location{Line: f.MarkLine},
	}
}

// Obstacle explains the omission, at the line that is to blame.
func (o Omission) Obstacle(source string) *report.Obstacle {
	obstacle := &report.Obstacle{
		ReasonCode: report.MetadataFailed, Reason: "lsc cannot model it: " + o.Refusal.Message, NextStep: o.Refusal.remedy(),
		Location: report.Location{File: source, Line: o.Refusal.Line},
	}
	switch {
	case o.oversight != nil:
		*obstacle = *o.oversight
		obstacle.Location.File = source
	case o.Needs != "":
		obstacle.Reason = fmt.Sprintf("It needs %s, which lsc cannot model: %s", o.Needs, o.Refusal.Message)
	}
	return obstacle
}
