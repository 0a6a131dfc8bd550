package render

import (
	"io"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// Provisional is what the prover says of a function before Dafny has verified its model, and before anything has run.
type Provisional struct {
	Target   string
	Location report.Location
	// With MayDiffer the prover has an Input on which the two sides seem to part. Without, they are equal on the Domain.
	MayDiffer bool
	Input     []Binding
	Domain    string
}

// Binding is a parameter with its value.
type Binding struct {
	Name  string
	Value jsvalue.Value
}

// Write writes one line, which has neither the words nor the colours of a verdict.
func (p Provisional) Write(w io.Writer, style Style) error {
	claim := "if Dafny verifies the model, equal to it for " + p.Domain
	if p.MayDiffer {
		var values []string
		for _, given := range p.Input {
			values = append(values, given.Name+" = "+jsvalue.Display(given.Value))
		}
		claim = joinGiven(" on ", "may differ from the model", marked{After: strings.Join(values, ", ")}.cut(resultColumns).String())
	}
	at := sources{}.at(p.Location.File, p.Location.Line)
	_, err := io.WriteString(w, style.paint(bold, jsvalue.Printable(p.Target))+" — provisional  "+
		style.paint(dim, jsvalue.Printable(at.String()))+"  "+jsvalue.Printable(claim)+"\n")
	return err
}
