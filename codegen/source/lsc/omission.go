package lsc

import (
	"fmt"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

// Omission is a function or a constant that the model lacks, because lsc refuses it or something
// that it needs, or passes over its mark.
type Omission struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Needs names the declaration that lsc refuses, if that is another one.
	Needs   string  `json:"needs,omitempty"`
	Refusal refusal `json:"refusal"`

	isPassedOver bool
}

// Omissions lists what lsc refuses, and then the marked functions of which it says nothing.
func (m *Metadata) Omissions(source *typescript.File) []Omission {
	omissions, known := slices.Clone(m.Omitted), m.Info.Names()
	for _, omission := range omissions {
		known = append(known, omission.Name)
	}
	for _, marked := range source.Marked {
		if !slices.Contains(known, marked.Name) {
			omissions = append(omissions, Omission{Name: marked.Name, Line: marked.Line, isPassedOver: true})
			known = append(known, marked.Name)
		}
	}
	return omissions
}

// Obstacle explains the omission, at the line that is to blame.
func (o Omission) Obstacle(source string) *report.Obstacle {
	obstacle := &report.Obstacle{
		ReasonCode: report.MetadataFailed, Reason: "lsc cannot model it: " + o.Refusal.Message, NextStep: o.Refusal.remedy(),
		Location: report.Location{File: source, Line: o.Refusal.Line},
	}
	switch {
	case o.isPassedOver:
		obstacle.Reason, obstacle.Location.Line = "It is marked `//@ verify`, but lsc passes over the mark, so nothing is proved of it.", o.Line
		obstacle.NextStep = "Make it a function declaration, a constant that holds an arrow function, or a method of a class, at the top level. Give the mark a line of its own in the body."
	case o.Needs != "":
		obstacle.Reason = fmt.Sprintf("It needs %s, which lsc cannot model: %s", o.Needs, o.Refusal.Message)
	}
	return obstacle
}
