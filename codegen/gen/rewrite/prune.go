package rewrite

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

func (p *program) keep(d *declaration) {
	if d != nil && !d.kept {
		d.kept = true
		p.pending = append(p.pending, d)
	}
}

// prune keeps all that the kept declarations reach. Without types, a method called on a value is
// found by name: it stays when its receiver does and any kept code selects that name.
func (p *program) prune() error {
	p.selected["EqualsGeneric"] = true // the runtime compares through it
	for len(p.pending) > 0 {
		for len(p.pending) > 0 {
			d := p.pending[0]
			p.pending = p.pending[1:]
			err := p.follow(d)
			if err != nil {
				return err
			}
		}
		p.eachMethod(func(method *declaration) {
			isDescriptor := strings.HasPrefix(method.receiver, "type_")
			if p.selected[method.name] || isDescriptor && method.name == "Default" {
				p.keep(method)
			}
		})
	}
	p.eachMethod(func(method *declaration) {
		for _, pkg := range p.packages {
			for _, d := range pkg.ordered {
				if method.kept && slices.Contains(d.selects, method.name) {
					d.uses = append(d.uses, method)
				}
			}
		}
	})
	return nil
}

// eachMethod visits the methods of kept types. Those of companions are left out, since each use
// names its companion.
func (p *program) eachMethod(visit func(*declaration)) {
	for _, pkg := range p.packages {
		for _, d := range pkg.ordered {
			receiver := pkg.declarations[d.receiver]
			if receiver != nil && receiver.kept && !strings.HasPrefix(d.receiver, companionPrefix) {
				visit(d)
			}
		}
	}
}

// follow keeps what one declaration names.
func (p *program) follow(d *declaration) (err error) {
	use := func(used *declaration) {
		if used != nil {
			d.uses = append(d.uses, used)
			p.keep(used)
		}
	}
	// lookUp resolves name or package.name, and reports whether expr has either form.
	lookUp := func(expr ast.Expr) (*declaration, bool) {
		switch expr := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return d.pkg.declarations[expr.Name], true
		case *ast.SelectorExpr:
			alias := typeName(expr.X)
			if isRuntime(alias) {
				p.selected["ParentTraits_"] = p.selected["ParentTraits_"] || expr.Sel.Name == "InstanceOfTrait"
				return nil, true
			}
			folder, ok := strings.CutPrefix(d.pkg.imports[alias], p.Module+"/")
			if ok {
				pkg, loadErr := p.load(folder)
				if loadErr == nil && pkg.declarations[expr.Sel.Name] != nil {
					return pkg.declarations[expr.Sel.Name], true
				}
				err = fmt.Errorf("the model calls %s.%s, for which Dafny wrote no Go", folder, expr.Sel.Name)
				return nil, true
			}
		}
		return nil, false
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			use(d.pkg.declarations[d.receiver])
			ast.Inspect(node.Type, visit)
			ast.Inspect(node.Body, visit)
			return false
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				for _, name := range method.Names {
					p.selected[name.Name] = true
				}
			}
		case *ast.Field:
			ast.Inspect(node.Type, visit)
			return false
		case *ast.Ident:
			use(d.pkg.declarations[node.Name])
		case *ast.SelectorExpr:
			used, ok := lookUp(node)
			if ok {
				use(used)
				return false
			}
			owner, _ := lookUp(node.X)
			if owner != nil && strings.HasPrefix(owner.name, "Companion_") {
				use(owner.pkg.declarations[companionPrefix+strings.TrimPrefix(owner.name, "Companion_")+"."+node.Sel.Name])
			} else {
				p.selected[node.Sel.Name] = true
				d.selects = append(d.selects, node.Sel.Name)
			}
			ast.Inspect(node.X, visit)
			return false
		}
		return true
	}
	ast.Inspect(d.node, visit)
	return err
}

// reach returns what the declaration uses, directly or not. It holds d itself only if d can recur.
func (d *declaration) reach() map[*declaration]bool {
	reached := map[*declaration]bool{}
	for queue := slices.Clone(d.uses); len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if !reached[next] {
			reached[next] = true
			queue = append(queue, next.uses...)
		}
	}
	return reached
}
