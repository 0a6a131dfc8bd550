package runner

import (
	"path/filepath"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

const (
	tables          = 3
	typesPerTable   = 60
	valuesPerTable  = 4000
	corruptionRange = 1 << 20
)

// sample is a value, whether the worker passed its call in silence, and what the call returned.
type sample struct {
	*drawer
	value      value.Value
	signedZero bool
	silent     bool
	returned   jsvalue.Value
}

func (s sample) String() string {
	return s.types.Display(s.last(), s.value) + " became " + jsvalue.Display(s.returned)
}

func (s sample) intact() bool { return jsvalue.Equal(s.types.Runtime(s.last(), s.value), s.returned) }

// eachSample runs a function of testdata/corrupt.mjs on random values, first on the fast path and
// then on the slow one. Unless compared is set, the worker looks only at the arguments.
func eachSample(t *testing.T, entry string, compared bool, visit func(sample)) {
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(tables) {
		d := newDrawer(seed, typesPerTable)
		j := &job.Job{Types: d.types, Settings: job.Settings{SignedZero: seed%2 == 1}, Runtime: job.Runtime{
			Node: "node", Worker: filepath.Join(here, "../../../js/worker/main.mjs"), Module: filepath.Join(here, "testdata/corrupt.mjs"), Entry: entry,
		}}
		j.Target.Params = []manifest.Param{{Type: d.last()}, {Type: integer}, {Type: integer}}
		j.Target.Arguments = []manifest.Argument{{Params: []int{0}}, {Params: []int{1}}, {Params: []int{2}}}
		if compared {
			j.Target.Result = d.last()
		}
		batch, samples := NewBatch(d.types, &j.Target.Signature), make([]sample, valuesPerTable)
		choice := func() value.Value { return value.OfInt(numeric.IntOf(int64(d.Below(corruptionRange)))) }
		for i := range samples {
			samples[i] = sample{drawer: d, value: d.value(d.last()), signedZero: j.Settings.SignedZero, silent: true}
			batch.Add([]value.Value{samples[i].value, choice(), choice()}, &samples[i].value)
		}
		worker := &Worker{Job: j, Timeout: time.Minute}
		t.Cleanup(worker.Stop)
		fast, err := worker.Run(batch, 0)
		slow, slowErr := worker.Run(batch, Detail)
		if err != nil || slowErr != nil || fast.CutBy != nil || len(slow.Events) != len(samples) {
			t.Fatal(err, slowErr, fast.Done, len(slow.Events))
		}
		for _, event := range fast.Events {
			samples[event.Index].silent = false
		}
		for i, event := range slow.Events {
			if samples[i].returned = event.Result; !event.Has(Returned) {
				t.Fatalf("%v: %s", samples[i], event.Error)
			}
			visit(samples[i])
		}
	}
}

func TestEqualValuesPassInSilence(t *testing.T) {
	eachSample(t, "unchanged", true, func(s sample) {
		if !s.silent || !s.intact() {
			t.Fatalf("silent is %v when %v", s.silent, s)
		}
	})
}

func TestSilenceMeansAnEqualResult(t *testing.T) {
	tolerated, caught := 0, 0
	eachSample(t, "inCopy", true, func(s sample) {
		difference := s.types.Diff(s.last(), s.value, s.types.FromRuntime(s.last(), s.returned), value.Rules{SignedZero: s.signedZero}, "result")
		switch {
		case s.silent && difference != nil:
			t.Fatalf("no event, though %v and differs at %s", s, difference.Path)
		case s.silent && !s.intact():
			tolerated++
		case difference != nil:
			caught++
		}
	})
	if tolerated < 50 || caught < valuesPerTable {
		t.Errorf("too weak a test: %d harmless changes and %d harmful ones", tolerated, caught)
	}
}

func TestSilenceMeansUnchangedArguments(t *testing.T) {
	caught := 0
	eachSample(t, "inPlace", false, func(s sample) {
		if s.silent && !s.intact() {
			t.Fatalf("no event, though %v", s)
		} else if !s.silent {
			caught++
		}
	})
	if caught < valuesPerTable {
		t.Errorf("too weak a test: %d changes", caught)
	}
}
