package policy

import (
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/space"
)

const (
	mismatch = report.ResultMismatch
	high     = report.High
	medium   = report.Medium
	low      = report.Low
)

func TestSeverity(t *testing.T) {
	for name, test := range map[string]struct {
		Failure
		want report.Severity
	}{
		"an ordinary input":         {Failure{Category: mismatch}, high},
		"a large number":            {Failure{Category: mismatch, Magnitude: space.Large}, low},
		"an unsafe number":          {Failure{Category: mismatch, Magnitude: space.Extreme}, low},
		"many steps":                {Failure{Category: mismatch, HasCountingNumber: true, Steps: 1e6}, high},
		"a number that only counts": {Failure{Category: report.RuntimeThrew, RanOut: true, HasCountingNumber: true, Steps: 1e4}, low},
		"a long run on small input": {Failure{Category: report.RuntimeThrew, RanOut: true, Steps: 1e6}, high},
		"a hang in a short run":     {Failure{Category: report.RuntimeTimeout, RanOut: true, HasCountingNumber: true, Steps: 99}, high},
		"a fraction, and large":     {Failure{Category: report.PostconditionViolation, Outside: true, Magnitude: space.Large}, low},
		"many earlier calls":        {Failure{Category: mismatch, EarlierCalls: space.OrdinaryCount}, low},
		"an input that rounds":      {Failure{Category: report.RepresentationMismatch, Rounded: true}, low},
		"an input that no one has":  {Failure{Category: report.InputDomain}, low},
		"a fraction that does harm": {Failure{Category: report.PostconditionViolation, Outside: true}, medium},
		"a harmless fraction":       {Failure{Category: report.ProofDomainGap, Outside: true}, low},
	} {
		if got := Severity(test.Failure); got != test.want {
			t.Errorf("%s is %s, want %s", name, got, test.want)
		}
	}
}

func accepting(category report.Category, causes ...string) map[report.Category][]string {
	return map[report.Category][]string{category: causes}
}

func TestStanding(t *testing.T) {
	for name, test := range map[string]struct {
		job.Job
		Finding
		want job.Standing
	}{
		"any severity by default":  {job.Job{}, Finding{mismatch, "x", low}, job.Fails},
		"at the gate":              {job.Job{Settings: job.Settings{FailOn: medium}}, Finding{mismatch, "x", medium}, job.Fails},
		"below the gate":           {job.Job{Settings: job.Settings{FailOn: high}}, Finding{mismatch, "x", medium}, job.Passes},
		"accepted":                 {job.Job{Accepted: accepting(mismatch, "x")}, Finding{mismatch, "x", high}, job.Passes},
		"another cause":            {job.Job{Accepted: accepting(mismatch, "y")}, Finding{mismatch, "x", high}, job.Fails},
		"another category":         {job.Job{Accepted: accepting(report.RuntimeThrew, "x")}, Finding{mismatch, "x", high}, job.Fails},
		"an input that no one has": {job.Job{}, Finding{report.InputDomain, "x", low}, job.Note},
		"the same, when strict":    {job.Job{Settings: job.Settings{Strict: true}}, Finding{report.InputDomain, "x", low}, job.Fails},
		"a harmless fraction":      {job.Job{}, Finding{report.ProofDomainGap, "x", low}, job.Note},
		"strict, but lenient":      {job.Job{Settings: job.Settings{Strict: true, FailOn: high}}, Finding{report.ProofDomainGap, "x", low}, job.Passes},
		"the same, in a replay":    {job.Job{Replay: &job.Case{}}, Finding{report.InputDomain, "x", low}, job.Fails},
	} {
		if got := GateOf(&test.Job).Standing(test.Finding); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestStopping(t *testing.T) {
	type answers struct{ expectsFailure, sparesLosses, hasEnough, maySkip bool }
	wrong, endless := Sighting{Category: mismatch, Severity: high}, Sighting{Category: report.RuntimeThrew, Severity: high, IsCostly: true, IsEndlessRecursion: true}
	large := Sighting{Category: mismatch, Severity: low, Magnitude: space.Large}
	for name, test := range map[string]struct {
		accepted map[report.Category][]string
		seen     Sighting
		times    int
		want     answers
	}{
		"a wrong result":              {nil, wrong, 1, answers{true, true, false, false}},
		"a flood of them":             {nil, wrong, ReadInFull + 1, answers{true, true, false, true}},
		"that may be accepted":        {accepting(mismatch, "x"), Sighting{Category: mismatch, Severity: high, MayBeAccepted: true}, 999, answers{}},
		"that may be accepted state":  {accepting(mismatch, "hidden-state"), wrong, 999, answers{}},
		"where hangs are accepted":    {accepting(report.RuntimeTimeout, "x"), wrong, 1, answers{true, false, false, false}},
		"one endless recursion":       {nil, endless, 1, answers{true, false, false, false}},
		"many":                        {nil, endless, maxEndlessRecursions, answers{true, false, true, false}},
		"a flood of low failures":     {nil, large, ReadInFull + 1, answers{maySkip: true}},
		"the same, with an exception": {accepting(mismatch, "x"), large, ReadInFull + 1, answers{}},
	} {
		s := GateOf(&job.Job{Accepted: test.accepted}).NewStopper(report.Differential, Attempt{})
		for range test.times {
			s.Note(test.seen)
		}
		got := answers{s.ExpectsFailure(), s.SparesLosses(), s.HasEnough(), s.MaySkip(func() space.Magnitude { return space.Large })}
		if got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestWhatPassesTheGateSparesNoFailureFromBeingRead(t *testing.T) {
	excusing := job.Job{AcceptedWitnesses: []job.AcceptedWitness{{Category: mismatch}}}
	for name, test := range map[string]struct {
		job.Job
		category report.Category
	}{
		"an accepted witness": {excusing, mismatch},
		"a note":              {job.Job{}, report.ProofDomainGap},
	} {
		s := GateOf(&test.Job).NewStopper(report.Differential, Attempt{})
		for range ReadInFull + 1 {
			s.Note(Sighting{Category: test.category, Severity: low, Magnitude: space.Large})
		}
		if s.MaySkip(func() space.Magnitude { return space.Large }) {
			t.Errorf("%s lets another failure go unread", name)
		}
	}
	if GateOf(&excusing).NewStopper(report.Differential, Attempt{}).TrustsSeverity() {
		t.Error("a high failure is taken as decisive, though a witness may excuse it")
	}
}

func TestAgain(t *testing.T) {
	patient, ordinary := Attempt{IsPatient: true}, Attempt{OrdinaryOnly: true}
	for name, test := range map[string]struct {
		failOn                     report.Severity
		attempt                    Attempt
		seen                       report.Severity
		fails, wasStopped, isAgain bool
		want                       Attempt
	}{
		"a failing run":                    {failOn: high, seen: high, fails: true, wasStopped: true},
		"a failure that did not hold":      {seen: high, isAgain: true, want: patient},
		"nor in the patient attempt":       {attempt: patient, seen: high},
		"low hangs under a lenient gate":   {failOn: high, seen: low, wasStopped: true, isAgain: true, want: ordinary},
		"more of them on ordinary inputs":  {failOn: high, attempt: ordinary, seen: low, wasStopped: true},
		"accepted hangs under a full gate": {seen: low, wasStopped: true},
		"a whole search":                   {failOn: high, seen: low},
	} {
		s := GateOf(&job.Job{Settings: job.Settings{FailOn: test.failOn}}).NewStopper(report.Differential, test.attempt)
		s.Note(Sighting{Category: mismatch, Severity: test.seen})
		if next, isAgain := s.Again(test.fails, test.wasStopped); isAgain != test.isAgain || isAgain && next != test.want {
			t.Errorf("%s: got %+v, %v", name, next, isAgain)
		}
	}
}

func TestUnfinished(t *testing.T) {
	passing, failing := []Finding{{Category: mismatch, Severity: low}}, []Finding{{Category: mismatch, Severity: medium}}
	for name, test := range map[string]struct {
		Stop
		found []Finding
		want  report.ReasonCode
	}{
		"before the cases had run":     {Stop{Unsought: high}, passing, report.SearchStopped},
		"with nothing left to fail":    {Stop{Unsought: low}, passing, ""},
		"with inputs that could fail":  {Stop{Unsought: medium}, passing, report.SearchStopped},
		"in a run that fails anyway":   {Stop{Unsought: medium}, failing, ""},
		"with a batch that is lost":    {Stop{Unsought: low, DroppedBatch: true}, passing, report.SearchStopped},
		"with nothing confirmed":       {Stop{Unsought: low}, nil, report.WorkerFailed},
		"in a clause":                  {Stop{Unsought: high, InClause: true}, nil, report.UnsupportedClause},
		"in a clause, at the boundary": {Stop{Unsought: medium, InClause: true}, nil, ""},
	} {
		obstacle, _ := Gate{failOn: medium}.Unfinished(test.Stop, test.found)
		if obstacle == nil && test.want != "" || obstacle != nil && obstacle.ReasonCode != test.want {
			t.Errorf("%s: got %v, want %q", name, obstacle, test.want)
		}
	}
}
