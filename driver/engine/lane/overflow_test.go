package lane

import (
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
)

// The sum overflows with ever smaller terms if the loop turns ever more often, up to all the fuel of a case.
func TestShrinkingAnOverflowIsBounded(t *testing.T) {
	turns := 0
	c := pair{params: []value.ID{nat, nat}, result: nat, js: "export const f = (x, y) => x * y;", model: func(args []any) any {
		sum := rt.Zero
		for i := 0; i < num(args[1]); i++ {
			rt.Step()
			turns++
			sum = sum.Plus(args[0].(rt.Int))
		}
		return sum
	}}.prepare(t)
	c.job.OverflowSearch = &job.OverflowSearch{Candidates: [][]jsvalue.Value{c.parse(`{"args": [{"$": "bigint", "value": "4503599627370496"}, {"$": "bigint", "value": "3"}]}`).Args}}
	found := Run(c.program, &c.job, 0, nil, func(int) {}).Overflow
	if found == nil || turns > 20*model.MaxFuel || turns < model.MaxFuel {
		t.Errorf("found %+v after %d turns", found, turns)
	}
}
