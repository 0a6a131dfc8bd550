// A module and its marked print have the same tokens in the same order, apart from layout, punctuation
// that the printer adds or drops, and a few differences that are listed here. Reading both side by
// side therefore gives each token of the module its region. A token is a word or one other byte, also
// within a string, so no lexer is needed. Any other difference is an error, and never a guess.

package instrument

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"xcheck/driver/data/job"
)

// layout is what may differ freely between the two texts.
const layout = " \t\r\n(){};,:"

type aligner struct {
	module, marked []byte
	at             int    // in module
	previous       []byte // the last word that both had
	open           []int  // the counters of the regions around the next token, the innermost last
	isFunction     []bool
	counters       []job.Counter
	lastCounter    int
}

func align(module, marked []byte, isFunction []bool) ([]byte, []job.Counter, error) {
	a := aligner{module: module, marked: marked, isFunction: isFunction, counters: make([]job.Counter, len(isFunction)), lastCounter: -1}
	code := make([]byte, 0, 2*len(marked))
	for len(a.marked) > 0 {
		length := 1
		switch first := a.marked[0]; {
		case first == markLeave:
			a.open = a.open[:len(a.open)-1]
		case first == markEnter || first == markHeader:
			length = bytes.IndexByte(a.marked, markEnd) + 1
			counter, _ := strconv.Atoi(string(a.marked[1 : length-1])) // as writeMark wrote it
			a.open = append(a.open, counter)
			if first == markEnter {
				code = fmt.Appendf(code, "__xcheckCounters[%d] = 1", counter)
			}
		case strings.IndexByte(layout, first) >= 0:
			code = append(code, first)
		default:
			token := firstToken(a.marked)
			if !a.match(token) {
				return nil, nil, fmt.Errorf("its copy differs from it at line %d", 1+bytes.Count(module[:a.at], []byte("\n")))
			}
			code, length = append(code, token...), len(token)
		}
		a.marked = a.marked[length:]
	}
	return code, a.counters, nil
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' || 0x80 <= b && b < markEnter
}

func firstToken(text []byte) []byte {
	length := min(len(text), 1)
	for length < len(text) && isWordByte(text[0]) && isWordByte(text[length]) {
		length++
	}
	return text[:length]
}

// match finds the print's next token in the module, and gives it to the regions that are open.
func (a *aligner) match(token []byte) bool {
	// The printer gives every arrow function a block.
	if string(token) == "return" && bytes.HasSuffix(a.module[:a.at], []byte("=>")) {
		rest := bytes.TrimLeft(a.module[a.at:], " \n")
		if !bytes.HasPrefix(rest, []byte("{")) && string(firstToken(rest)) != "return" {
			return true
		}
	}
	for a.at < len(a.module) {
		own, skipped := firstToken(a.module[a.at:]), a.commentLength()
		switch {
		case skipped > 0:
			a.at += skipped
		case bytes.Equal(own, token):
			a.assign(a.at, a.at+len(own))
			a.at += len(own)
			if isWordByte(own[0]) {
				a.previous = own
			}
			return true
		// The printer also writes {"a": a} as {a}.
		case strings.IndexByte(layout+`"'`, own[0]) >= 0 || bytes.Equal(own, a.previous):
			a.at += len(own)
		default:
			return false
		}
	}
	return false
}

// commentLength measures the comment at which the module stands. The print has none, so text that it has too is in a literal.
func (a *aligner) commentLength() int {
	rest := a.module[a.at:]
	for _, comment := range [][2]string{{"//", "\n"}, {"/*", "*/"}, {"#!", "\n"}} {
		if bytes.HasPrefix(rest, []byte(comment[0])) && !bytes.HasPrefix(a.marked, []byte(comment[0])) {
			_, after, _ := bytes.Cut(rest[2:], []byte(comment[1]))
			return len(rest) - len(after)
		}
	}
	return 0
}

func (a *aligner) assign(start, end int) {
	innermost := -1
	for _, counter := range a.open {
		innermost = counter
		whole := &a.counters[counter].Function
		if a.isFunction[counter] && *whole == nil {
			*whole = []int{start, end}
		} else if a.isFunction[counter] {
			(*whole)[1] = end
		}
	}
	if innermost >= 0 {
		own := &a.counters[innermost].Own
		if innermost == a.lastCounter {
			(*own)[len(*own)-1] = end
		} else {
			*own = append(*own, start, end)
		}
	}
	a.lastCounter = innermost
}
