package tree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Module is one file of JavaScript.
type Module struct {
	// Body is a Block. Declarations of several variables are taken apart, and imports only declare theirs.
	Body *Node
	// Exports holds the variable behind each export of an ES module.
	Exports map[string]*Variable
	// Common holds `module`, `exports` and the `this` of the top level, for a file that is no ES module.
	Common []*Variable
	Hazards
}

// htmlComment matches what is a comment in a script, and code in a module.
var htmlComment = regexp.MustCompile(`<!--|(?m)(^|\*/|\x{2028}|\x{2029}|\r)\s*-->`)

// Parse reads a module. Its error is a noun phrase.
func Parse(code []byte) (*Module, error) {
	if !utf8.Valid(code) {
		return nil, errors.New("a file that is not UTF-8")
	}
	if htmlComment.Match(code) {
		return nil, errors.New("the text of an HTML comment")
	}
	parsed, err := js.Parse(parse.NewInputString(string(code)), js.Options{})
	if problem, isSyntax := errors.AsType[*parse.Error](err); isSyntax {
		return nil, fmt.Errorf("syntax that xcheck cannot read (%s)", problem.Message)
	} else if err != nil {
		return nil, err
	}
	m := &Module{Exports: map[string]*Variable{}}
	r := &reader{cursor: cursor{code: code}, module: m, exports: map[string]*Node{}}
	r.isStrict = slices.ContainsFunc(parsed.List, isModuleSyntax)
	r.readModule(parsed)
	if r.refusal != "" {
		return nil, errors.New(r.refusal)
	}
	m.analyse()
	return m, nil
}

func isModuleSyntax(s js.IStmt) bool {
	switch s.(type) {
	case *js.ImportStmt, *js.ExportStmt:
		return true
	}
	return false
}

func (r *reader) readModule(parsed *js.AST) {
	m := r.module
	outermost := &Node{}
	r.enter(outermost, false)
	if !r.isStrict {
		for _, name := range []string{"module", "exports", "this"} {
			m.Common = append(m.Common, r.declare(name, "parameter"))
		}
	}
	m.Body = &Node{Kind: Block}
	r.enter(m.Body, true)
	for _, statement := range parsed.List {
		m.Body.Kids = append(m.Body.Kids, r.topStatement(statement)...)
	}
	r.resolve()
	for name, n := range r.exports {
		if n.Variable != nil {
			m.Exports[name] = n.Variable
		}
	}
}

func (r *reader) topStatement(statement js.IStmt) []*Node {
	switch s := statement.(type) {
	case *js.ImportStmt:
		for _, alias := range append(s.List, js.Alias{Binding: s.Default}) {
			if alias.Binding != nil {
				r.declare(string(alias.Binding), "const")
			}
		}
		r.seek(string(s.Module))
		return nil
	case *js.ExportStmt:
		return r.export(s)
	}
	return r.statements([]js.IStmt{statement})
}

func (r *reader) export(s *js.ExportStmt) (declarations []*Node) {
	r.seek("export")
	if s.Module != nil {
		r.seek(string(s.Module))
		return nil
	}
	for _, alias := range s.List {
		local, exported := string(alias.Name), string(alias.Binding)
		if local == "" {
			local = exported
		}
		if strings.HasPrefix(exported, `"`) || strings.HasPrefix(exported, "'") {
			exported, _ = unescape(exported[1 : len(exported)-1])
		}
		if local != "" {
			r.exports[exported] = r.name(local)
		}
	}
	if s.Decl == nil {
		return nil
	}
	if statement, isDeclaration := s.Decl.(js.IStmt); isDeclaration && declaresName(s.Decl) {
		declarations = r.statements([]js.IStmt{statement})
	} else {
		r.declare("*default*", "const")
		declarations = []*Node{r.node(Declare, "const", r.name("*default*"), r.expression(s.Decl))}
	}
	for _, declaration := range declarations {
		for _, name := range declaration.Targets() {
			if s.Default {
				r.exports["default"] = name
			} else {
				r.exports[name.Text] = name
			}
		}
	}
	return declarations
}

func declaresName(e js.IExpr) bool {
	switch e := e.(type) {
	case *js.FuncDecl:
		return e.Name != nil
	case *js.ClassDecl:
		return e.Name != nil
	}
	return true
}
