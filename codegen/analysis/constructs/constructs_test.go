package constructs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
)

func find(t *testing.T, path, target string) ([]manifest.Construct, manifest.Literals) {
	t.Helper()
	path = "../../../testdata/" + path
	file, err := typescript.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	metadata, err := lsc.Load(t.Context(), file, 0)
	if err != nil || metadata.Info.Function(target) == nil {
		t.Fatalf("no %s: %v", target, err)
	}
	own, callees := Find(metadata, file, target)
	for _, callee := range callees {
		own.Constructs, own.Literals = append(own.Constructs, callee.Constructs...), own.Literals.With(callee.Literals)
	}
	slices.SortStableFunc(own.Constructs, func(a, b manifest.Construct) int { return a.Line - b.Line })
	return own.Constructs, own.Literals
}

func TestConstructs(t *testing.T) {
	lsctest.Use(t)
	t.Setenv("XCHECK_CACHE", t.TempDir())
	for line := range strings.Lines(`cases/accounts.ts trialDays default-value:30
		cases/accounts.ts recordFailure skipped-statement:40
		cases/accounts.ts freeSeats skipped-output:49
		cases/accounts.ts invitationsLeft assumption:57
		cases/billing.ts fitsStatement exponent-literal:32
		cases/catalogue.ts isDescribed absence-test:3 record-lookup:3
		cases/catalogue.ts aisleOnPlan numeric-keys:32
		cases/catalogue.ts basicPlanPrice container-cast:43
		cases/catalogue.ts sizeInStock array-in:51
		cases/catalogue.ts levelsRefreshed live-iteration:102
		cases/catalogue.ts withPhrase
		cases/directory.ts filedBefore alias-order:10 string-order:10
		cases/directory.ts nextInGreeting search-from:24 string-measure:24
		cases/directory.ts hasMailbox dropped-argument:34
		cases/labels.ts moodFace code-unit:18
		cases/labels.ts folderIcon surrogate-literal:23
		cases/labels.ts storedUserName case-change:29
		cases/labels.ts leagueLine number-text:49
		cases/packing.ts upperWord bitwise:13 long-shift:13
		cases/rankings.ts medianMark argument-update:22 fraction:23
		cases/rankings.ts openingLapGap aliased-update:31
		cases/scheduling.ts usesEastLift alias-remainder:15
		cases/scheduling.ts shiftWeekday
		cases/scheduling.ts reminderLead alias-condition:30
		cases/seating.ts distinctChoices identity-test:16 identity-test:17
		cases/seating.ts seatMap aliased-update:44
		cases/seating.ts quotedFare captured-variable:54
		lsc/fixtures/sharing.ts countOrOne alias-condition:7
		lsc/fixtures/sharing.ts countIfGiven
		lsc/fixtures/sharing.ts afterSpread aliased-update:16
		lsc/fixtures/sharing.ts afterSlice aliased-update:23
		lsc/fixtures/sharing.ts afterChangingTheOriginal aliased-update:30
		lsc/fixtures/sharing.ts afterChangingOnlyTheTop
		lsc/fixtures/innocent.ts rows
		lsc/fixtures/innocent.ts copied
		lsc/fixtures/innocent.ts wideMask
		lsc/fixtures/innocent.ts stepped`) {
		words := strings.Fields(line)
		constructs, _ := find(t, words[0], words[1])
		var got []string
		for _, c := range constructs {
			got = append(got, fmt.Sprint(c.Kind, ":", c.Line))
		}
		if fmt.Sprint(got) != fmt.Sprint(words[2:]) {
			t.Errorf("%s: got %v, want %v", words[1], got, words[2:])
		}
	}
}

func TestLiteralsIncludeClausesCalleesAndConstants(t *testing.T) {
	lsctest.Use(t)
	t.Setenv("XCHECK_CACHE", t.TempDir())
	_, literals := find(t, "lsc/fixtures/innocent.ts", "stepped")
	if got, want := fmt.Sprint(literals), "{[-7 3 7 9007199254740993] [😀]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
