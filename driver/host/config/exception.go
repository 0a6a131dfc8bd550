package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// exception is a waiver or an accepted finding.
type exception struct {
	table
	reason string

	code     report.ReasonCode // a waiver; empty for any
	category report.Category   // an accepted finding; empty for any
	cause    string
	witness  *job.AcceptedWitness // where only some unexplained findings are accepted
}

// Apply marks the waived targets and accepted findings of a run, and lists in it the tables
// that matched nothing. Whole says that the run, over all its shards, selected every target of
// the harness. Otherwise only exceptions that name a selected target exactly can be called unused.
// A shard's run must have its Shard already.
func (c *Config) Apply(run *report.Run, whole bool) {
	if len(c.overrides)+len(c.waivers)+len(c.accepted) == 0 {
		return
	}
	needed := map[string]bool{} // by label
	var selected []report.Unit
	for r, target := range run.Targets() {
		unit := c.unit(r.Path(), target.Target)
		selected = append(selected, unit)
		for _, o := range c.overrides {
			needed[o.label] = needed[o.label] || o.holds(unit) || o.hiddenBy(unit, r)
		}
		c.waive(unit, r, target, needed)
		c.accept(unit, r, target, needed)
	}
	unused := &run.UnusedExceptions
	if run.Shard != nil {
		unused = &run.Shard.UnusedExceptions
		for _, unit := range run.Shard.Plan {
			selected = append(selected, c.unit(unit.Source, unit.Target))
		}
	}
	for _, o := range c.overrides {
		if whole && !needed[o.label] {
			*unused = append(*unused, o.unused())
		}
	}
	for _, e := range slices.Concat(c.waivers, c.accepted) {
		if !needed[e.label] && !e.forProofs() && (whole || e.namesOne() && slices.ContainsFunc(selected, e.holds)) {
			*unused = append(*unused, e.unused())
		}
	}
}

// Waiver returns the reason of the last waiver that excuses a target for a reason code, or "".
func (c *Config) Waiver(source, target string, code report.ReasonCode) (reason string) {
	for _, e := range c.waivers {
		if e.waives(c.unit(source, target), code) {
			reason = e.reason
		}
	}
	return reason
}

// waives reports whether a waiver excuses a unit. An interrupted run says nothing of the target, whatever
// the file expects of it. Nor does a harness that is behind the project, which a waiver must name to excuse.
func (e exception) waives(unit report.Unit, code report.ReasonCode) bool {
	return e.holds(unit) && code != report.Interrupted && (e.code == code || e.code == "" && !code.NeedsBuild())
}

// Accepted lists, by category, the causes that are accepted for any of some targets: one, or a reducer
// with its functions.
func (c *Config) Accepted(source string, targets ...string) map[report.Category][]string {
	causes := map[report.Category][]string{}
	for _, e := range c.accepted {
		if e.witness != nil || !slices.ContainsFunc(targets, func(target string) bool { return e.accepts(c.unit(source, target)) }) {
			continue
		}
		for _, category := range report.Categories {
			if cmp.Or(e.category, category) == category {
				causes[category] = append(causes[category], e.cause)
			}
		}
	}
	return causes
}

// AcceptedWitnesses lists those of a target.
func (c *Config) AcceptedWitnesses(source, target string) (witnesses []job.AcceptedWitness) {
	for _, e := range c.accepted {
		if e.witness != nil && e.holds(c.unit(source, target)) {
			witnesses = append(witnesses, *e.witness)
		}
	}
	return witnesses
}

func witnessID(written string) string { return fmt.Sprintf("%.10s", manifest.Hash([]byte(written))) }

// accepts reports whether an accepted finding is for the unit. One for a method is for its class too,
// whose sequences of calls meet the same finding.
func (e exception) accepts(unit report.Unit) bool {
	return e.holds(unit) || strings.HasPrefix(e.Target, unit.Target+".") && e.holdsSource(unit.Source)
}

// forProofs reports whether only `xcheck prove` can need the exception.
func (e exception) forProofs() bool {
	return e.code == report.ProofUnknown || e.code == report.ProofUnsupported
}

func (e exception) namesOne() bool {
	return e.Source != "" && e.Target != "" && !strings.Contains(e.Source+e.Target, "*")
}

func (t table) unused() string { return t.label + " matches nothing." }

// hiddenBy reports whether the table's targets were out of sight because their source failed.
func (t table) hiddenBy(unit report.Unit, r *report.Report) bool {
	return r.Provenance == nil && t.holdsSource(unit.Source)
}

func (c *Config) waive(unit report.Unit, r *report.Report, target *report.Target, needed map[string]bool) {
	for _, e := range c.waivers {
		if target.Conclusion == report.NotChecked && e.waives(unit, target.ReasonCode) {
			needed[e.label], target.Waiver = true, e.reason
		} else if e.hiddenBy(unit, r) || e.holds(unit) && (target.ReasonCode == report.Interrupted || target.ReasonCode.NeedsBuild()) {
			needed[e.label] = true
		}
	}
}

func (c *Config) accept(unit report.Unit, r *report.Report, target *report.Target, needed map[string]bool) {
	for _, e := range c.accepted {
		lookedFor := target.Conclusion != report.NotChecked && (e.category == "" || slices.Contains(target.Checks, e.category.Check()))
		if e.hiddenBy(unit, r) || e.holds(unit) && !lookedFor {
			needed[e.label] = true
		}
		isOfFunction := func(f report.Function) bool { return e.holds(report.Unit{Source: unit.Source, Target: f.Target}) }
		if !e.accepts(unit) && !slices.ContainsFunc(target.Functions, isOfFunction) {
			continue
		}
		for _, issues := range [][]report.Issue{target.Issues, target.Notes} {
			for i, issue := range issues {
				isOfWitness := e.witness == nil || issue.AcceptedWitness == e.witness.ID
				if cmp.Or(e.category, issue.Category) == issue.Category && issue.Cause == e.cause && isOfWitness {
					needed[e.label], issues[i].Accepted = true, e.reason
				}
			}
		}
	}
	if target.Issue != nil && len(target.Issues) > 0 {
		target.Issue.Accepted = target.Issues[0].Accepted
	}
}
