package runner

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/js/node"
)

var update = flag.Bool("update", false, "write js/worker/wire.mjs")

func wireTable[T ~int | ~uint8](name string, constants map[string]T) string {
	text := "export const " + name + " = Object.freeze({\n"
	byValue := func(a, b string) int { return int(constants[a]) - int(constants[b]) }
	for _, key := range slices.SortedFunc(maps.Keys(constants), byValue) {
		text += fmt.Sprintf("  %s: %d,\n", key, constants[key])
	}
	return text + "});\n"
}

func TestWireConstantsOfTheWorker(t *testing.T) {
	const path = "../../../js/worker/wire.mjs"
	want := strings.Join([]string{
		"// Code generated from driver/engine/runner/wire.go, which explains each constant. DO NOT EDIT.\n",
		wireTable("OP", map[string]int{
			"ready": opReady, "batch": opBatch, "patched": opPatched, "ask": opAsk, "importFailed": opImportFailed, "missingExport": opMissingExport,
			"trace": opTrace, "coverage": opCoverage, "unload": opUnload, "runaway": opRunaway,
		}),
		wireTable("FIT", map[string]int{"nothing": fitForNothing, "sameModule": fitForSameModule, "anyModule": fitForAnyModule}),
		wireTable("HEADER", map[string]int{"count": headerCount, "mode": headerMode, "timeout": headerTimeout, "mutant": headerMutant, "size": headerSlots}),
		wireTable("SLOT", map[string]int{"string": stringMark}),
		wireTable("OPTIONAL", map[string]value.Spelling{"null": value.Null, "omitted": value.Omitted, "present": present}),
		wireTable("MODE", map[string]Mode{
			"contract": Contract, "detail": Detail, "shared": Shared, "modelAccepted": ModelAccepted, "unguarded": Unguarded, "listen": Listen,
			"fewVisits": FewVisits, "onlyVisits": OnlyVisits, "whole": Whole,
		}),
		wireTable("FLAG", map[string]Flags{
			"returned": Returned, "threw": Threw, "timedOut": TimedOut, "mutated": Mutated, "random": UsedRandom, "clock": UsedClock,
			"token": OpenedToken, "rejected": Rejected, "idle": idle, "stackOverflow": StackOverflow, "typeError": TypeError,
			"notCallable": NotCallable, "noPrivateField": NoPrivateField, "refused": Refused, "changedEarlier": ChangedEarlier, "promised": Promised,
			"changedOwn": ChangedOwn,
		}),
		wireTable("KIND", map[string]jsvalue.Kind{
			"undefined": jsvalue.Undefined, "null": jsvalue.Null, "boolean": jsvalue.Bool, "number": jsvalue.Number, "bigint": jsvalue.BigInt,
			"string": jsvalue.String, "array": jsvalue.Array, "sparse": jsvalue.Sparse, "set": jsvalue.Set, "map": jsvalue.Map,
			"object": jsvalue.Object, "token": jsvalue.Token, "function": jsvalue.Function, "other": jsvalue.Other,
		}),
		wireTable("RELATION", map[string]comparison.Relation{
			"equal": comparison.Equal, "less": comparison.Less, "contains": comparison.Contains,
			"prefix": comparison.Prefix, "suffix": comparison.Suffix, "matches": comparison.Matches, "wraps": comparison.Wraps,
		}),
		wireTable("EXIT", map[string]int{"ownFault": node.OwnFaultStatus}),
	}, "\n")
	if *update {
		err := os.WriteFile(path, []byte(want), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Errorf("%s is out of date; run this test with -update (%v)", path, err)
	}
}
