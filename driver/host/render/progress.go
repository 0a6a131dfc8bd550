package render

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"xcheck/driver/data/jsvalue"
)

const (
	redrawInterval = 100 * time.Millisecond
	barColumns     = 20
	eraseLine      = "\r\x1b[K"
)

// Progress is a bar on the last line of a terminal. On anything else it draws nothing. Its methods
// may be called from any goroutine.
type Progress struct {
	w     io.Writer
	noun  string
	start time.Time

	mu          sync.Mutex
	timer       *time.Timer // nil when no bar is shown
	done, total int
	cases       int
	activity    string
}

// NewProgress starts a bar for total things of a kind, such as "targets" or "sources".
func NewProgress(w io.Writer, noun string, total int) *Progress {
	p := &Progress{w: w, noun: noun, total: total, start: time.Now()}
	_, ok := terminalColumns(w)
	if ok {
		p.locked(func() { p.timer = time.AfterFunc(redrawInterval, p.draw) })
	}
	return p
}

// Set says how many things are done, of how many.
func (p *Progress) Set(done, total int) { p.locked(func() { p.done, p.total = done, total }) }

// Done counts one more thing as done.
func (p *Progress) Done() { p.locked(func() { p.done++ }) }

// Cases counts cases toward the rate.
func (p *Progress) Cases(n int) { p.locked(func() { p.cases += n }) }

// Activity names what is under way.
func (p *Progress) Activity(text string) { p.locked(func() { p.activity = text }) }

// Write puts whole lines of a log above the bar.
func (p *Progress) Write(lines []byte) (n int, err error) {
	p.locked(func() {
		p.erase()
		n, err = p.w.Write(lines)
	})
	return n, err
}

// Close takes the bar away. It may be called twice.
func (p *Progress) Close() {
	p.locked(func() {
		p.erase()
		p.timer = nil
	})
}

func (p *Progress) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

// A bar that cannot be drawn is no reason to stop a run, so erase and draw ignore errors.

func (p *Progress) erase() {
	if p.timer != nil {
		_, _ = io.WriteString(p.w, eraseLine)
	}
}

func (p *Progress) draw() {
	p.locked(func() {
		if p.timer != nil {
			width, _ := terminalColumns(p.w)
			_, _ = io.WriteString(p.w, eraseLine+p.bar(time.Since(p.start), width))
			p.timer.Reset(redrawInterval)
		}
	})
}

// bar is always narrower than the terminal, since a line that wrapped cannot be erased.
func (p *Progress) bar(elapsed time.Duration, width int) string {
	filled := min(barColumns*p.done/max(p.total, 1), barColumns)
	rate := ""
	if p.cases > 0 {
		rate = grouped(int(float64(p.cases)/elapsed.Seconds())) + " cases/s"
	}
	line := []rune(joinGiven("  ",
		"["+strings.Repeat("=", filled)+strings.Repeat(" ", barColumns-filled)+"]",
		fmt.Sprintf("%d/%d %s", p.done, p.total, p.noun), rate, elapsed.Truncate(time.Second).String(),
		jsvalue.Printable(p.activity)))
	for len(line) > 0 && columns(string(line)) >= width {
		line = line[:len(line)-1]
	}
	return string(line)
}
