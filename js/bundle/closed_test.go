package bundle

import "testing"

func TestOnlyCodeThatComputesIsClosed(t *testing.T) {
	for code, want := range map[string]bool{
		`const process = 1; export const f = (n) => Math.max(n, process, "process.env".length)`: true,
		`export function f() { return new Map([...arguments]).size }`:                           true,
		`import { createRequire } from "node:module";` + endOfBanner + "\nexport const f = 1":   true,
		`import { readFileSync } from "node:fs"`:                                                false,
		`export * from "node:os"`:                                                               false,
		`export const f = () => import("node:fs")`:                                              false,
		`export const f = () => require("fs")`:                                                  false,
		`export function f() { { return () => process.env.RATE } }`:                             false,
		`export const f = () => globalThis["process"]`:                                          false,
		`export const f = () => Date.now()`:                                                     false,
		`export const f = (n) => n.toLocaleString()`:                                            false,
		`export const f = () => fetch("/rates")`:                                                false,
		`export const f = (`:                                                                    false,
	} {
		if got := IsClosed([]byte(code)); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}
