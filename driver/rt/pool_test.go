package rt

import (
	"math"
	"runtime"
	"testing"

	"xcheck/numeric"
)

func nthNumber(i int) numeric.Int {
	return numeric.IntOf(int64(i*i*i - 300)).Mul(numeric.Pow2(i % 3 * 40))
}

func makeRecords(count int) (records [][]any) {
	for i := range count {
		n := nthNumber(i)
		items := NewItems(3)
		items[0], items[1], items[2] = BoxInt(n), BoxReal(numeric.RealOfInt(n)), BoxSequence(SeqOfText(n.String()))
		records = append(records, items)
	}
	return records
}

func checkRecords(t *testing.T, records [][]any) {
	t.Helper()
	runtime.GC()
	Begin(Options{Fuel: math.MaxInt})
	for i, items := range records {
		n := nthNumber(i)
		if items[0].(Int).Exact().Cmp(n) != 0 || items[1].(Real).Exact().Cmp(numeric.RealOfInt(n)) != 0 ||
			!items[2].(Sequence).Equals(SeqOfText(n.String())) {
			t.Fatalf("the boxes of %v hold %v", n, items)
		}
	}
}

// overwritePools runs some cases that fill the pools with other values.
func overwritePools() {
	for range 3 {
		StartRecycling()
		for range 500 {
			SeqOf(BoxInt(numeric.Pow2(40)), BoxReal(numeric.Real{}), BoxSequence(SeqOfText("overwritten")))
		}
		StopRecycling()
	}
}

func TestOneCaseKeepsItsValuesAcrossBlocksAndCollections(t *testing.T) {
	Begin(Options{Fuel: plenty})
	StartRecycling()
	records := makeRecords(2 * mostBlock)
	StopRecycling()
	checkRecords(t, records)
}

func TestValuesOutsideACaseAndLiteralsLast(t *testing.T) {
	Begin(Options{Fuel: plenty})
	overwritePools()
	records := makeRecords(100)
	StartRecycling()
	before := SeqOfText("before")
	UnicodeSeqOfUtf8Bytes("first used in a case")
	SeqOfText("after")
	if !before.Equals(SeqOfText("before")) {
		t.Errorf("reading a literal recycled %v", before)
	}
	overwritePools()
	checkRecords(t, records)
	if literal := UnicodeSeqOfUtf8Bytes("first used in a case"); !literal.Equals(SeqOfText("first used in a case")) {
		t.Errorf("the literal became %v", literal)
	}
}

func TestACaseAllocatesNothingOnceThePoolsHaveGrown(t *testing.T) {
	defer StopRecycling()
	allocations := testing.AllocsPerRun(20, func() {
		StartRecycling()
		Begin(Options{Fuel: plenty})
		list := SeqOfText("abc")
		for i := range 20 {
			list = Companion_Sequence_.Concatenate(list, SeqOf(Box(IntOf(1<<40+i))))
		}
	})
	if allocations != 0 {
		t.Errorf("a case made %v allocations", allocations)
	}
}

// Appending costs less fuel where it finds unclaimed room, so leftovers would change which cases run.
func TestRecyclingChangesNoFuel(t *testing.T) {
	fuelOfAppends := func() int {
		Begin(Options{Fuel: plenty})
		list := EmptySeq
		for range 300 {
			list = Companion_Sequence_.Concatenate(list, SeqOf(true))
		}
		return plenty - Fuel()
	}
	want := fuelOfAppends()
	overwritePools()
	StartRecycling()
	defer StopRecycling()
	if got := fuelOfAppends(); got != want {
		t.Errorf("the appends took %d fuel, and %d without recycling", got, want)
	}
}

func TestRunsOfItemsNeverOverlap(t *testing.T) {
	StartRecycling()
	defer StopRecycling()
	for count := range 300 {
		first, second := NewItems(count), NewItems(count)
		if len(second) != count || cap(second) != count {
			t.Fatalf("%d items have length %d and capacity %d", count, len(second), cap(second))
		}
		for i := range count {
			first[i], second[count-1-i] = true, false
		}
		for i := range count {
			if first[i] != true || second[i] != false {
				t.Fatalf("two runs of %d items overlap", count)
			}
		}
	}
}
