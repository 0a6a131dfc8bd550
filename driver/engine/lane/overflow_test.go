package lane

import (
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

func TestOnlyAnInputThatOverflowsIsReported(t *testing.T) {
	c := pair{params: []value.ID{nat, nat}, result: nat, js: "export const f = (x, y) => x + y;",
		model: func(args []any) any {
			return args[0].(rt.Int).Plus(args[1].(rt.Int))
		}}.prepare(t)
	c.job.Overflows = [][]jsvalue.Value{
		c.parse(`{"args": [1, 2]}`).Args, c.parse(`{"args": [9007199254740991, 2]}`).Args,
	}
	found := Run(c.program, &c.job, 0, nil, func(int) {}).Overflow
	if found == nil || found.Operation != "9007199254740991 + 2 = 9007199254740993" || found.Agree {
		t.Errorf("found %+v", found)
	}
}
