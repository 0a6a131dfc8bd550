package tree

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
)

// reader turns the parser's tree into Nodes, in the order of the text. It resolves names itself, because
// the parser's scopes serve a minifier, and merge some variables that differ.
type reader struct {
	cursor
	module   *Module
	isStrict bool
	classes  int // that are open
	scope    *scope
	names    []use
	exports  map[string]*Node
	refusal  string // why nothing can be said of the module
}

type scope struct {
	outer     *scope
	node      *Node
	function  *Node // nil at the top level
	takesVars bool
	variables map[string]*Variable
}

// use is a Name that is waiting for all declarations to be known.
type use struct {
	name  *Node
	scope *scope
}

// enter opens the scope of a node, until leave.
func (r *reader) enter(n *Node, takesVars bool) {
	r.scope = &scope{outer: r.scope, node: n, takesVars: takesVars, variables: map[string]*Variable{}}
	if n.Kind == Function {
		r.scope.function = n
	} else if r.scope.outer != nil {
		r.scope.function = r.scope.outer.function
	}
}

func (r *reader) leave() { r.scope = r.scope.outer }

// unreadParameters are what Node gives a CommonJS file besides Module.Common. A `var` keeps their values.
var unreadParameters = []string{"require", "__dirname", "__filename"}

func (r *reader) declare(name, kind string) *Variable {
	home := r.scope
	for kind == "var" && !home.takesVars {
		home = home.outer
	}
	if parameter := home.outer.own(name); kind == "var" && parameter != nil && parameter.Kind == "parameter" {
		if home.function != nil && hasDefaults(home.function) {
			r.refusal = "a `var` with the name of a parameter, in a function with defaults"
		}
		return parameter
	}
	if kind == "var" && home.function == nil && !r.isStrict && slices.Contains(unreadParameters, name) {
		r.refusal = "a `var` with the name " + name
	}
	if home.variables[name] == nil {
		v := &Variable{Name: name, Kind: kind, Offset: r.at, function: home.function, reads: math.MaxInt}
		home.variables[name], home.node.Declares = v, append(home.node.Declares, v)
	}
	return home.variables[name]
}

// hasDefaults reports whether the parameters that have been read hold any code.
func hasDefaults(function *Node) bool {
	for n := range function.All() {
		if n.Kind == Assign || n.Kind == Property && n.Text == "computed" {
			return true
		}
	}
	return false
}

func (s *scope) own(name string) *Variable {
	if s == nil {
		return nil
	}
	return s.variables[name]
}

func (r *reader) name(text string) *Node {
	n := &Node{Kind: Name, Text: text, Offset: r.seek(text)}
	switch {
	case strings.Contains(text, `\`):
		r.refusal = "an escape in a name"
	case text == "eval":
		r.refusal = "`eval`"
	case text == "arguments":
		if r.isInCommonWrapper() {
			r.refusal = "`arguments` at the top level"
		}
		// In sloppy code, which a bundle may hold too, it can assign to the parameters.
		for s := r.scope; s != nil; s = s.outer {
			for _, v := range s.variables {
				v.IsReassigned = v.IsReassigned || v.Kind == "parameter" && v.function != nil
			}
		}
		return r.other("`arguments`")
	}
	r.names = append(r.names, use{n, r.scope})
	return n
}

// isInCommonWrapper reports whether `this` and `arguments` are here those that Node gives a CommonJS file.
func (r *reader) isInCommonWrapper() bool {
	for s := r.scope; s != nil; s = s.outer {
		if s.function != nil && s.function.Text != "arrow" {
			return false
		}
	}
	return !r.isStrict
}

func (r *reader) resolve() {
	for _, u := range r.names {
		for s := u.scope; s != nil && u.name.Variable == nil; s = s.outer {
			u.name.Variable = s.variables[u.name.Text]
		}
	}
}

func (r *reader) node(kind Kind, text string, kids ...*Node) *Node {
	n := &Node{Kind: kind, Text: text, Kids: kids, Offset: r.last}
	if len(kids) > 0 {
		n.Offset = kids[0].Offset
	}
	return n
}

func (r *reader) other(what string, kids ...*Node) *Node { return r.node(Other, what, kids...) }

func (r *reader) empty() *Node { return r.node(Empty, "") }

// cursor finds tokens in the text, since the parser keeps no positions. They serve only for messages.
type cursor struct {
	code     []byte
	at, last int
}

// farthest bounds the search for a token that the text spells in another way.
const farthest = 1 << 14

// seek moves past the next token with some text, and returns where that starts.
func (c *cursor) seek(token string) int {
	for at := c.at; at < min(len(c.code), c.at+farthest); at++ {
		rest := c.code[at:]
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			at += cmp.Or(bytes.IndexByte(rest, '\n')+1, len(rest)) - 1
		case bytes.HasPrefix(rest, []byte("/*")):
			at += max(bytes.Index(rest, []byte("*/"))+1, 0)
		case bytes.HasPrefix(rest, []byte(token)) && !c.splitsWord(at) && !c.splitsWord(at+len(token)):
			c.at, c.last = at+len(token), at
			return at
		}
	}
	return c.last
}

func (c *cursor) splitsWord(at int) bool {
	isWord := func(b byte) bool {
		return b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
	}
	return at > 0 && at < len(c.code) && isWord(c.code[at-1]) && isWord(c.code[at])
}
