package relate

import (
	"slices"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/driver/host/toolchain"
	"xcheck/js/tree"
	"xcheck/testdata/conformance"
)

// The prover may fail to see that two values are equal, but must never pass one that differs.
func TestAgreementKeepsToTheConformanceTable(t *testing.T) {
	z3, err := toolchain.Z3(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	solver := smt.New(t.Context(), z3)
	defer solver.Close()
	solver.Reset(checkResources)
	types, passed := conformanceTypes(t), 0
	for _, row := range conformance.Rows {
		agrees := func(expression string, bounds symbolic.Bounds, strictness script.Strictness) bool {
			search := &symbolic.Search{Solver: solver, Bounds: bounds}
			return isProvedToAgree(t, search, expression, types[row.Type], row.Model(t), strictness)
		}
		for _, bounds := range []symbolic.Bounds{{}, {Size: 3, TextSize: 3}} {
			for _, expression := range row.Differ {
				if agrees(expression, bounds, script.Loosely) || agrees(expression, bounds, script.Exactly) {
					t.Errorf("%s passes for %s", expression, row.Formal)
				}
			}
			if agrees(row.Equal[0], bounds, script.Loosely) {
				passed++
			}
		}
	}
	if t.Log(passed); passed < 2*10 {
		t.Errorf("only %d equal values pass, which is too few to show anything", passed)
	}
}

// conformanceTypes gives the table's datatypes the declarations that a model would have.
func conformanceTypes(t *testing.T) []*symbolic.Type {
	program, err := syntax.Parse("datatype Option = None | Some(value: int) datatype Point = Point(x: int)")
	if err != nil {
		t.Fatal(err)
	}
	table := slices.Clone(conformance.Types)
	for id := range table {
		table[id].Model = map[value.Kind]string{value.Optional: "Option", value.Data: "Point"}[table[id].Kind]
	}
	return symbolic.Types(table, program)
}

func isProvedToAgree(
	t *testing.T, search *symbolic.Search, expression string, of *symbolic.Type, model value.Value,
	strictness script.Strictness,
) bool {
	code, err := tree.Parse([]byte("export const f = () => " + expression))
	if err != nil {
		t.Fatal(err)
	}
	module, _ := script.Load(code, false)
	function, _ := module.Export("f", false)
	for path := range search.Paths() {
		in, isProved := script.New(path, module, plainRun{}), false
		in.Fuel = inductionFuel
		symbolic.Try(func() {
			result := in.Run(function.(*script.Function), nil, nil)
			isProved = path.Proves(in.Agrees(constant(path, of, model), result, of, strictness))
		})
		if !isProved {
			return false
		}
	}
	return true
}
