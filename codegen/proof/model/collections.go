package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

func (in *Interpreter) display(n *syntax.Node) Value {
	var table symbolic.Table
	switch n.Text {
	case "tuple":
		return symbolic.Data{Fields: in.evalAll(n.Args)}
	case "seq":
		return symbolic.SeqOf(in.evalAll(n.Args)...)
	case "set":
		for _, item := range in.evalAll(n.Args) {
			table = table.Put(item, item)
		}
	case "map":
		for pair := range slices.Chunk(in.evalAll(n.Args), 2) {
			table = table.Put(pair[0], pair[1])
		}
	default:
		panic(in.unknown(n))
	}
	return table
}

func (in *Interpreter) size(v Value) Value {
	if table, isTable := in.Open(v).(symbolic.Table); isTable {
		return integer(in.Count(table))
	}
	return integer(in.Len(as[symbolic.Seq](in, v)))
}

func (in *Interpreter) contains(collection, item Value) smt.Term {
	if table, isTable := in.Open(collection).(symbolic.Table); isTable {
		return in.Has(table, item)
	}
	return in.Contains(as[symbolic.Seq](in, collection), item, in.equal)
}

// sequence returns a sequence, or what an array holds now.
func (in *Interpreter) sequence(v Value) symbolic.Seq {
	if array, isArray := v.(*Array); isArray {
		return in.contents(array)
	}
	return as[symbolic.Seq](in, v)
}

func (in *Interpreter) index(n *syntax.Node) Value {
	if len(n.Args) != 2 {
		panic(in.unknown(n))
	}
	collection, key := in.Open(in.eval(n.Args[0])), in.eval(n.Args[1])
	if table, isTable := collection.(symbolic.Table); isTable {
		in.verified(in.Has(table, key))
		return in.ValueOf(table, key)
	}
	return in.item(in.sequence(collection), as[symbolic.Int](in, key).Term)
}

func (in *Interpreter) item(s symbolic.Seq, index smt.Term) Value {
	in.verified(index.Indexes(in.Len(s)))
	in.applyFactsTo(index)
	item := in.Item(s, index)
	if _, isUnset := item.(unset); isUnset {
		panic(in.Stuck("an element of an array that has no value yet"))
	}
	return item
}

func (in *Interpreter) slice(n *syntax.Node) Value {
	s := in.sequence(in.eval(n.Args[0]))
	from, to := smt.Zero, in.Len(s)
	switch n.Text {
	case "..":
	case "low..":
		from = in.integer(n.Args[1])
	case "..high":
		to = in.integer(n.Args[1])
	case "low..high":
		from, to = in.integer(n.Args[1]), in.integer(n.Args[2])
	default:
		panic(in.unknown(n))
	}
	in.verified(from.Between(smt.Zero, to).And(to.AtMost(in.Len(s))))
	return in.Slice(s, from, to)
}

func (in *Interpreter) update(n *syntax.Node) Value {
	collection, key, v := in.Open(in.eval(n.Args[0])), in.eval(n.Args[1]), in.eval(n.Args[2])
	if table, isTable := collection.(symbolic.Table); isTable {
		return table.Put(key, v)
	}
	return in.replace(as[symbolic.Seq](in, collection), as[symbolic.Int](in, key).Term, v)
}

func (in *Interpreter) replace(s symbolic.Seq, index smt.Term, v Value) symbolic.Seq {
	in.verified(index.Indexes(in.Len(s)))
	return in.Update(s, index, v)
}

func (in *Interpreter) onSequences(operator string, a, b symbolic.Seq) Value {
	switch operator {
	case "+":
		return a.Concat(b)
	case "<", "<=": // is a prefix of
		if !in.Branch(in.onIntegers(operator, in.Len(a), in.Len(b)).(symbolic.Bool).Term) {
			return truth(smt.False)
		}
		return truth(in.Equal(in.Slice(b, smt.Zero, in.Len(a)), a))
	}
	return nil
}

func (in *Interpreter) onTables(operator string, a, b symbolic.Table) Value {
	switch operator {
	case "+":
		for _, key := range in.Items(in.Keys(b)) {
			a = a.Put(key, in.ValueOf(b, key))
		}
		return a
	case "-":
		for _, key := range in.Items(in.Keys(b)) {
			a = a.Remove(key)
		}
		return a
	}
	var common symbolic.Table
	isSubset := smt.True
	for _, key := range in.Items(in.Keys(a)) {
		common = common.With(symbolic.Entry{Key: key, Value: key, Present: in.Has(b, key)})
		isSubset = isSubset.And(in.Has(b, key))
	}
	switch operator {
	case "*":
		return common
	case "!!":
		return truth(in.Count(common).Equals(smt.Zero))
	case "<=":
		return truth(isSubset)
	case "<":
		return truth(isSubset.And(in.Count(a).Less(in.Count(b))))
	}
	return nil
}
