package main

import (
	"cmp"
	"runtime"
	"time"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/report"
	"xcheck/driver/host/casefile"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// commonFlags mean the same in every command that has a harness.
type commonFlags struct {
	Harness  string   `placeholder:"DIR" help:"The harness (default xcheck-harness)."`
	Only     string   `placeholder:"NAME" help:"Only this function."`
	Jobs     positive `short:"j" placeholder:"N" help:"Processes at once (default one a core)."`
	JSON     bool     `help:"Print JSON in place of text."`
	NoVerify *bool    `help:"Do without Dafny's proofs, because the models are verified elsewhere. Reports then say so."`
}

// maxJobs is more than any machine has cores.
const maxJobs = 4096

func (f commonFlags) harness() string { return cmp.Or(f.Harness, stored.DefaultHarness) }

func (f commonFlags) jobs() int { return cmp.Or(min(int(f.Jobs), maxJobs), runtime.GOMAXPROCS(0)) }

// buildFlags shape a harness.
type buildFlags struct {
	VerifyTimeout positive `placeholder:"MS" default:"300000" help:"Limit for each start of Dafny (default 300000)."`
	LscTimeout    positive `placeholder:"MS" help:"Limit for lsc on one source (default 300000)."`
	TimeLimit     positive `placeholder:"SEC" help:"The solver's limit for one proof."`
	ExtraFlags    string   `placeholder:"TEXT" help:"Further flags for dafny verify, as in --extra-flags=--isolate-assertions."`
	Model         string   `placeholder:"FILE" help:"A hand-written Dafny model, or its dfyconfig.toml, for the one source."`
}

func (f buildFlags) options(common commonFlags, paths []string, settings *config.Config) builder.Options {
	return builder.Options{
		Harness: common.harness(), Paths: paths, Only: common.Only, Jobs: common.jobs(),
		VerifyTimeout: f.VerifyTimeout.milliseconds(), TimeLimit: int(f.TimeLimit), ExtraFlags: f.ExtraFlags,
		LscTimeout: f.LscTimeout.milliseconds(), NoVerify: given(common.NoVerify), Model: f.Model, Config: settings,
	}
}

// checkFlags shape the verdicts.
type checkFlags struct {
	Cases      positive         `xor:"budget" placeholder:"N" help:"Comparisons for each target (default 10000, or all of a small domain)."`
	Time       duration         `xor:"budget" placeholder:"DURATION" help:"Search each target this long instead, as in 30s."`
	Seed       *integer         `placeholder:"N" help:"Seed of the search (default 17)."`
	Timeout    positive         `placeholder:"MS" help:"Limit for one call of the JavaScript (default 2000)."`
	Checks     []report.Check   `enum:"contract,differential" placeholder:"LIST" help:"contract, differential (the default), or both."`
	Domain     *string          `enum:"full,safe" placeholder:"full|safe" help:"With safe, draw only numbers that a double holds exactly."`
	MaxInt     bound            `placeholder:"N" help:"Draw no number beyond ±N."`
	Tolerance  *natural         `placeholder:"N" help:"Let a real in a result be N units in the last place from the exact one."`
	SignedZero *bool            `help:"Tell -0 from 0 in results."`
	Strict     *bool            `help:"Make findings of the notes on inputs that only one side can hold."`
	AllowStale *bool            `help:"Let a model that is behind its source give a clean verdict."`
	Reducers   *bool            `help:"Also check the functions from state to state by sequences of calls."`
	Scope      *schedule.Scope  `enum:"exported,all" placeholder:"exported|all" help:"Which functions are targets."`
	Corpus     string           `placeholder:"DIR" help:"Try the inputs saved here first, and save those of findings."`
	Runtime    string           `placeholder:"MODULE" help:"Run this built module, exactly as it is, in place of the source."`
	Entry      entries          `placeholder:"A=B" help:"Run the model's function A as the export B. Repeatable."`
	Replay     string           `placeholder:"ID" help:"Run a finding again: its ID, a JSON report, or REPORT#ID."`
	Config     string           `placeholder:"FILE" help:"Settings and exceptions (default xcheck.toml, if there is one)."`
	FailOn     *report.Severity `enum:"high,medium,low" placeholder:"high|medium|low" help:"The least severe finding that fails the run (default low)."`
}

// options reads the configuration, but not the cases that Replay names.
func (f checkFlags) options(common commonFlags, paths []string) (schedule.Options, error) {
	o := schedule.Options{
		Harness: common.harness(), Paths: paths, Only: common.Only, Jobs: common.jobs(),
		Scope: given(f.Scope), Corpus: f.Corpus,
		Flags: config.Options{
			Cases: int(f.Cases), Time: time.Duration(f.Time), Seed: (*int64)(f.Seed), Timeout: f.Timeout.milliseconds(),
			Checks: f.Checks, Domain: given(f.Domain), MaxInt: f.MaxInt.value, Tolerance: (*int64)(f.Tolerance),
			SignedZero: f.SignedZero, Strict: f.Strict, AllowStale: f.AllowStale, NoVerify: common.NoVerify, Reducers: f.Reducers,
			Runtime: f.Runtime, Entries: f.Entry.exports, FailOn: given(f.FailOn),
		},
	}
	var err error
	o.Config, err = loadConfig(f.Config)
	return o, err
}

func (f checkFlags) replayCases() ([]casefile.Case, error) {
	if f.Replay == "" {
		return nil, nil
	}
	return casefile.Find(f.Replay)
}

func loadConfig(path string) (*config.Config, error) {
	if path != "" {
		return config.Load(path)
	}
	return config.Find(".")
}

func given[T any](flag *T) (value T) {
	if flag != nil {
		value = *flag
	}
	return value
}
