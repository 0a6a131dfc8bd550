package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"xcheck/driver/data/jsvalue"
)

const (
	redrawInterval = 100 * time.Millisecond
	barColumns     = 20
	eraseLine      = "\r\x1b[K"
	// A log gets its first line after firstLogged, and each later one after twice the last wait, up to mostBetweenLines.
	firstLogged      = 10 * time.Second
	mostBetweenLines = time.Minute
)

// Progress is a bar on the last line of a terminal, and a line now and then in a log. Its methods
// may be called from any goroutine.
type Progress struct {
	w     io.Writer
	noun  string
	start time.Time

	mu          sync.Mutex
	timer       *time.Timer // nil once it is closed
	isTerminal  bool
	running     []*work // the oldest first
	done, total int
	cases       int
	activity    string
}

// work is one thing that is under way.
type work struct {
	name  string
	start time.Time
}

// NewProgress starts a bar for total things of a kind, such as "targets" or "sources".
func NewProgress(w io.Writer, noun string, total int) *Progress {
	p := &Progress{w: w, noun: noun, total: total, start: time.Now()}
	_, p.isTerminal = terminalColumns(w)
	p.locked(func() { p.timer = time.AfterFunc(p.pause(), p.draw) })
	return p
}

// Set says how many things are done, of how many.
func (p *Progress) Set(done, total int) { p.locked(func() { p.done, p.total = done, total }) }

// Begin names a thing that is under way, until end is called.
func (p *Progress) Begin(name string) (end func()) {
	begun := &work{name, time.Now()}
	p.locked(func() { p.running = append(p.running, begun) })
	return func() {
		p.locked(func() { p.running = slices.DeleteFunc(p.running, func(w *work) bool { return w == begun }) })
	}
}

// Done counts one more thing as done.
func (p *Progress) Done() { p.locked(func() { p.done++ }) }

// Cases counts cases toward the rate.
func (p *Progress) Cases(n int) { p.locked(func() { p.cases += n }) }

// Activity names what is under way.
func (p *Progress) Activity(text string) { p.locked(func() { p.activity = text }) }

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
	if p.timer != nil && p.isTerminal {
		_, _ = io.WriteString(p.w, eraseLine)
	}
}

func (p *Progress) pause() time.Duration {
	if p.isTerminal {
		return redrawInterval
	}
	return min(max(time.Since(p.start), firstLogged), mostBetweenLines)
}

func (p *Progress) draw() {
	p.locked(func() {
		if p.timer == nil {
			return
		}
		text := p.logLine(time.Now())
		if width, _ := terminalColumns(p.w); p.isTerminal {
			text = eraseLine + p.bar(time.Now(), width)
		}
		_, _ = io.WriteString(p.w, text)
		p.timer.Reset(p.pause())
	})
}

// slowest names what has been under way for longest, if that is a second or more.
func (p *Progress) slowest(now time.Time) string {
	if len(p.running) == 0 || now.Sub(p.running[0].start) < time.Second {
		return ""
	}
	return fmt.Sprintf("%s has taken %v", p.running[0].name, now.Sub(p.running[0].start).Truncate(time.Second))
}

func (p *Progress) logLine(now time.Time) string {
	counted := fmt.Sprintf("%d of %d %s", p.done, p.total, p.noun)
	if p.total == 0 { // it is not known yet
		counted = "still working"
	}
	counted += fmt.Sprintf(" after %v", now.Sub(p.start).Truncate(time.Second))
	return "xcheck: " + jsvalue.Printable(joinGiven("; ", joinGiven(", ", p.activity, counted), p.slowest(now))) + "\n"
}

// bar is always narrower than the terminal, since a line that wrapped cannot be erased.
func (p *Progress) bar(now time.Time, width int) string {
	elapsed := now.Sub(p.start)
	filled := min(barColumns*p.done/max(p.total, 1), barColumns)
	rate := ""
	if p.cases > 0 {
		rate = grouped(int(float64(p.cases)/elapsed.Seconds())) + " cases/s"
	}
	line := []rune(joinGiven("  ",
		"["+strings.Repeat("=", filled)+strings.Repeat(" ", barColumns-filled)+"]",
		fmt.Sprintf("%d/%d %s", p.done, p.total, p.noun), rate, elapsed.Truncate(time.Second).String(),
		jsvalue.Printable(cmp.Or(p.slowest(now), p.activity))))
	for len(line) > 0 && columns(string(line)) >= width {
		line = line[:len(line)-1]
	}
	return string(line)
}
