package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"xcheck/codegen/gen/names"
)

// awkwardNames clash with each other, with Go, with the Go that Dafny writes, and with xcheck's own.
var awkwardNames = strings.Fields(`Post post POST Node node Empty empty Leaf Tree tree Item item Value value Data data a A a_b aB ab
	func go chan range select defer fallthrough struct interface package switch default nil len cap append make copy panic error any
	byte rune int64 uint8 float64 iota init main Main String Equals EqualsGeneric Default Get get Is_Leaf Dtor_value Type_ isD
	Companion_Default___ Companion_Tree_ CompanionStruct_Tree_ Tree_Leaf Data_Tree_ Default__ Dummy__ AllSingletonConstructors
	Int Seq Sequence Set Map Tuple Real Char os fmt dafny System m__System m_Tree rt harness model Program Function Binding Probe
	xc xc0 xcValue Named NamedGet MakeTree IsTree ReadTree Call Option Some None Result Ok constructor_ toString valueOf length`)

// marked are further names that only Dafny can spell.
var marked = []string{"Empty?", "Leaf?", "ok?", "x'", "x''", "xk", "okq"}

// program draws a valid Dafny model together with TypeScript that behaves as it does.
type program struct {
	*rand.Rand
	dafny, script strings.Builder
	types         []*datatype
	exported      []string
	modules       []string
}

type datatype struct {
	id           int
	name, module string
	generic      bool
	variants     []variant
	// The model's functions on it, and a member. The JavaScript exports the functions.
	size, rebuild, member string
}

type variant struct {
	name   string
	fields []field
}

type field struct {
	name  string
	shape string    // int, bool, string, T, or how it holds inner: direct, seq or map
	inner *datatype // as inner<int> if that is generic
}

// fresh draws a name that passes a test.
func (p *program) fresh(from []string, isFree func(string) bool) string {
	for {
		if name := from[p.IntN(len(from))]; isFree(name) {
			return name
		}
	}
}

func notIn(taken ...string) func(string) bool {
	return func(name string) bool { return !slices.Contains(taken, name) }
}

// notAlike is for the names by which xcheck pairs the two sides, regardless of case and underscores.
func notAlike(taken ...string) func(string) bool {
	return func(name string) bool {
		return !slices.ContainsFunc(taken, func(other string) bool { return names.Alike(name, other) })
	}
}

func drawProgram(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 2 {
		p.modules = append(p.modules, p.fresh(awkwardNames, notIn(p.modules...)))
	}
	for _, module := range append(p.modules, "") {
		p.drawModule(module)
	}
	return p
}

func (p *program) drawModule(module string) {
	first, declared := len(p.types), slices.Clone(p.modules)
	for range 2 + p.IntN(2) {
		d := &datatype{id: len(p.types), module: module, generic: p.IntN(4) == 0, name: p.fresh(awkwardNames, notIn(declared...))}
		p.types, declared = append(p.types, d), append(declared, d.name)
	}
	own := p.types[first:]
	for _, d := range own {
		p.drawVariants(d, own)
		for _, v := range d.variants {
			declared = append(declared, v.name)
		}
	}
	for _, d := range own {
		for _, function := range []*string{&d.size, &d.rebuild} {
			*function = p.fresh(awkwardNames, func(name string) bool {
				return notIn(append(declared, "Main", "default")...)(name) && notAlike(p.exported...)(name)
			})
			p.exported = append(p.exported, *function)
		}
	}
	if module != "" {
		fmt.Fprintf(&p.dafny, "module %s {\n", module)
	}
	for _, d := range own {
		p.writeType(d)
		p.writeSize(d)
		p.writeRebuild(d)
	}
	if module != "" {
		p.dafny.WriteString("}\n")
	}
}

// drawVariants lets the types of a module hold each other, and those of the top level any module's too.
func (p *program) drawVariants(d *datatype, own []*datatype) {
	var variants, fields []string
	for i := range 1 + p.IntN(3) {
		v := variant{name: p.fresh(awkwardNames, notAlike(variants...))}
		if i == 0 && p.IntN(2) == 0 {
			v.name = own[p.IntN(len(own))].name
		}
		variants = append(variants, v.name)
		d.variants = append(d.variants, v)
	}
	reachable := own
	if d.module == "" {
		reachable = p.types
	}
	for i := range d.variants {
		for range p.IntN(3) + max(0, 2-len(d.variants)) {
			f := field{shape: []string{"int", "bool", "string", "T", "direct", "direct", "seq", "seq", "map"}[p.IntN(9)]}
			f.name = p.fresh(awkwardNames, func(name string) bool { return notAlike(fields...)(name) && notIn(variants...)(name) })
			if f.shape == "direct" || f.shape == "seq" || f.shape == "map" {
				f.inner = reachable[p.IntN(len(reachable))]
			}
			switch {
			case f.shape == "T" && !d.generic, f.inner != nil && d.generic && f.inner.id > d.id:
				f.shape, f.inner = "int", nil
			case f.shape == "direct" && i == 0 && f.inner.id >= d.id: // so that the type has a finite value
				f.shape = "seq"
			}
			d.variants[i].fields, fields = append(d.variants[i].fields, f), append(fields, f.name)
		}
	}
	taken := slices.Concat(fields, variants)
	for _, name := range variants {
		taken = append(taken, name+"?")
	}
	d.member = p.fresh(slices.Concat(awkwardNames, marked, marked, marked, marked), notIn(taken...))
}

// spelled writes the type as a declaration of another type, or a function, names it.
func (d *datatype) spelled(from *datatype, argument string) (dafny, script string) {
	dafny, script = from.qualified(d, d.name), fmt.Sprint("T", d.id)
	if d.generic {
		dafny, script = dafny+"<"+argument+">", script+"<"+strings.Replace(argument, "int", "number", 1)+">"
	}
	return dafny, script
}

func (d *datatype) qualified(owner *datatype, name string) string {
	if owner.module != d.module {
		return owner.module + "." + name
	}
	return name
}

func (f field) spelled(owner *datatype) (dafny, script string) {
	if f.inner == nil {
		return f.shape, strings.NewReplacer("int", "number", "bool", "boolean").Replace(f.shape)
	}
	dafny, script = f.inner.spelled(owner, map[bool]string{true: "T", false: "int"}[f.inner == owner])
	switch f.shape {
	case "seq":
		return "seq<" + dafny + ">", script + "[]"
	case "map":
		return "map<int, " + dafny + ">", "Map<number, " + script + ">"
	}
	return dafny, script
}

func (p *program) writeType(d *datatype) {
	var variants, shapes []string
	for _, v := range d.variants {
		var fields, properties []string
		if len(d.variants) > 1 {
			properties = []string{fmt.Sprintf("kind: %q", v.name)}
		}
		for _, f := range v.fields {
			dafny, script := f.spelled(d)
			fields, properties = append(fields, f.name+": "+dafny), append(properties, f.name+": "+script)
		}
		variants = append(variants, strings.TrimSuffix(v.name+"("+strings.Join(fields, ", ")+")", "()"))
		shapes = append(shapes, "{ "+strings.Join(properties, "; ")+" }")
	}
	dafny, script := d.spelled(d, "T")
	fmt.Fprintf(&p.dafny, "datatype %s = %s { const %s := %d }\n", dafny, strings.Join(variants, " | "), d.member, d.id)
	fmt.Fprintf(&p.script, "type %s = %s;\n", script, strings.Join(shapes, " | "))
}

// isVariant is the JavaScript that tests x.
func (d *datatype) isVariant(v variant) string {
	if len(d.variants) == 1 {
		return "true"
	}
	return fmt.Sprintf("x.kind === %q", v.name)
}

// parameter draws a name that hides no function or module, though often the name of a type.
func (p *program) parameter(d *datatype) string {
	if isFree := notIn(slices.Concat(p.exported, p.modules)...); p.IntN(3) > 0 || !isFree(d.name) {
		return p.fresh(slices.Concat(awkwardNames, marked), isFree)
	}
	return d.name
}

// writeSize writes a function that tests each constructor, reads each field and recurs.
func (p *program) writeSize(d *datatype) {
	x := p.parameter(d)
	dafnyType, scriptType := d.spelled(d, "int")
	fmt.Fprintf(&p.dafny, "function %s(%s: %s): int decreases %[2]s { %[2]s.%[4]s", d.size, x, dafnyType, d.member)
	fmt.Fprintf(&p.script, "function size%d(x: %s): number { return %[1]d", d.id, scriptType)
	for i, v := range d.variants {
		dafny, script := fmt.Sprint(i), fmt.Sprint(i)
		for _, f := range v.fields {
			in := map[string][2]string{
				"int": {"if @ > 0 then 1 else 0", "@ > 0 ? 1 : 0"}, "T": {"if @ == 0 then 1 else 0", "@ === 0 ? 1 : 0"},
				"bool": {"if @ then 1 else 0", "@ ? 1 : 0"}, "string": {`if @ == "" then 1 else 0`, `@ === "" ? 1 : 0`},
				"direct": {"SIZE(@)", "SIZE(@)"}, "map": {"|@|", "@.size"},
				"seq": {"if |@| > 0 then SIZE(@[0]) else 0", "@.length > 0 ? SIZE(@[0]) : 0"},
			}[f.shape]
			inner := *d
			if f.inner != nil {
				inner = *f.inner
			}
			dafny += " + (" + strings.NewReplacer("@", x+"."+f.name, "SIZE", d.qualified(&inner, inner.size)).Replace(in[0]) + ")"
			script += " + (" + strings.NewReplacer("@", "x."+f.name, "SIZE", fmt.Sprint("size", inner.id)).Replace(in[1]) + ")"
		}
		fmt.Fprintf(&p.dafny, " + (if %s.%s? then %s else 0)", x, v.name, dafny)
		fmt.Fprintf(&p.script, " + (%s ? %s : 0)", d.isVariant(v), script)
	}
	p.dafny.WriteString(" }\n")
	fmt.Fprintf(&p.script, "; }\nexport { size%d as %s };\n", d.id, d.size)
}

// writeRebuild writes a function that matches on a value and makes it again.
func (p *program) writeRebuild(d *datatype) {
	x := p.parameter(d)
	dafnyType, scriptType := d.spelled(d, "int")
	fmt.Fprintf(&p.dafny, "function %s(%s: %s): %[3]s { match %[2]s", d.rebuild, x, dafnyType)
	for _, v := range d.variants {
		var variables, updates []string
		for i, f := range v.fields {
			variables, updates = append(variables, fmt.Sprint("v", i)), append(updates, fmt.Sprint(f.name, " := v", i))
		}
		made := x + ".(" + strings.Join(updates, ", ") + ")"
		fmt.Fprintf(&p.dafny, " case %s(%s) => %s", v.name, strings.Join(variables, ", "), strings.TrimSuffix(made, ".()"))
	}
	p.dafny.WriteString(" }\n")
	fmt.Fprintf(&p.script, "function rebuild%d(x: %s): %[2]s { return { ...x }; }\nexport { rebuild%[1]d as %[3]s };\n", d.id, scriptType, d.rebuild)
}
