package pairing

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
)

func TestEveryFunctionIsAccountedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "impl.ts")
	err := os.WriteFile(path, []byte(`
		export function netPrice() {}
		export function exact() {}
		export function Exact() {}
		export function twoWays() {}
		export function two_ways() {}
		export function shared() {}
		export function renamed() {}
		export function unmodelled() {}
		export function area(shape: unknown) {}
		export class Till { static open() {} add() {} private hidden() {} }
		export namespace tax { export function rate() {} }
	`), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	source, err := typescript.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	program, err := syntax.Parse(`
		function Net_Price(): int
		function exact(): int
		function TwoWays(): int
		function Other(): int
		function Helper(): int
		ghost function Spec(): int
		module A { function Shared(): int }
		module B { function Shared(): int }
		module Tax { function Rate(): int }
		datatype Shape = Dot { function Area(): int }
		class Till { static method Open() method Add() }
	`)
	if err != nil {
		t.Fatal(err)
	}
	result := Match(program, source, map[string]string{"Other": "renamed", "Missing": "exact"})
	got := []string{fmt.Sprint(result.Unpaired.Model, result.Unpaired.Exports, result.UnknownEntries)}
	for _, pair := range result.Pairs {
		line := pair.Name + " = " + pair.Function
		if pair.Obstacle != nil {
			line = pair.Obstacle.Reason
		}
		got = append(got, line)
	}
	want := []string{
		"[Helper] [Exact two_ways unmodelled] [Missing]",
		"Net_Price = netPrice",
		"exact = exact",
		"The model's TwoWays could be twoWays or two_ways of the source.",
		"Other = renamed",
		"The source's shared could be A.Shared or B.Shared of the model.",
		"Rate = tax.rate",
		"Shape.Area = area",
		"Till.Open = Till.open",
		"Till.Add = Till.add",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
