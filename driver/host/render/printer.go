package render

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

const (
	labelColumns = 12
	// Prose is wrapped to the terminal, within bounds that keep it easy to read.
	minWidth = 60
	maxWidth = 120
)

// Style says how text is shown.
type Style struct {
	Details      bool // every target and finding in full
	NamesPassing bool // a line for each target that passes, in place of a count alone
	HasFailed    bool // the command fails whatever the verdicts are
	OnGitHub     bool // GitHub Actions reads the text
	Color        bool
	Width        int // the column at which prose wraps; 0 for none
}

// StyleFor returns the style that suits w: colour on a terminal only, and none where NO_COLOR is set.
func StyleFor(w io.Writer, details bool) Style {
	columns, ok := terminalColumns(w)
	if !ok {
		return Style{Details: details, Width: maxWidth}
	}
	return Style{Details: details, Color: os.Getenv("NO_COLOR") == "", Width: min(max(columns, minWidth), maxWidth)}
}

func terminalColumns(w io.Writer) (int, bool) {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if columns == 0 { // a terminal that was never told its size
		columns = 80
	}
	return columns, err == nil
}

// color is the parameter of an SGR escape.
type color string

const (
	bold      color = "1"
	dim       color = "2"
	red       color = "1;31"
	green     color = "32"
	boldGreen color = "1;32"
	yellow    color = "1;33"
)

func (s Style) paint(c color, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// printer lays out lines. What it is given must already be safe to print.
type printer struct {
	Style
	strings.Builder
}

func (p *printer) line(parts ...string) {
	p.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// gap leaves one empty line, however often it is asked for.
func (p *printer) gap() {
	if p.Len() > 0 && !strings.HasSuffix(p.String(), "\n\n") {
		p.line()
	}
}

// paragraph writes text after a lead that is indent columns wide, and wraps it under itself.
func (p *printer) paragraph(lead string, indent int, text string) {
	var words []string
	used := indent
	for word := range strings.SplitSeq(text, " ") {
		if p.Width > 0 && len(words) > 0 && used+columns(word) > p.Width {
			p.line(lead, strings.Join(words, " "))
			lead, words, used = strings.Repeat(" ", indent), nil, indent
		}
		words, used = append(words, word), used+columns(word)+1
	}
	p.line(lead, strings.Join(words, " "))
}

func (p *printer) rows(indent string, rows []row) {
	for i, r := range rows {
		lead := indent + p.paint(dim, r.Label) + padding(r.Label, labelColumns)
		if !r.Code {
			p.paragraph(lead, len(indent)+labelColumns, r.String())
			continue
		}
		p.line(lead, r.Before, p.paint(red, r.Mark), r.After)
		lowerIsMarked := i+1 < len(rows) && rows[i+1].Mark != ""
		if r.Mark != "" && !lowerIsMarked && !p.Color {
			p.line(indent, padding("", labelColumns+columns(r.Before)), strings.Repeat("^", columns(r.Mark)))
		}
	}
}
