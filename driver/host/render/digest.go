package render

// The digest is what a text report says of the things that fail nothing. It stays a few lines long,
// however large the run is.

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// The most causes and warnings that the digest names.
const (
	maxCauses   = 6
	maxWarnings = 3
)

func (t *textWriter) digest(run *report.Run) {
	t.gap()
	t.say(t.totals.SafeAdvice())
	if !t.isFull {
		t.causes()
	}
	t.gap()
	warnings := slices.Concat(run.UnusedExceptions, t.sharedWarnings())
	if t.Details {
		warnings = append(warnings, warningsOf(run)...)
	}
	for i, warning := range warnings {
		if i == maxWarnings && !t.Details {
			t.say("… and " + count(len(warnings)-i, "more warning") + ".")
			break
		}
		t.paragraph(t.paint(yellow, "Warning: "), len("Warning: "), jsvalue.Printable(warning))
	}
	t.say(run.Narrowing.Message())
	t.say(projectsOf(run))
	if !t.isFull {
		t.say(evidenceOf(t.all))
	}
	if run.JavaScript != nil && len(t.all) > 1 {
		t.say("In the whole files: " + lineCounts(run.JavaScript) + ".")
		t.say(t.unreachedLines())
	}
	if shard := run.Shard; shard != nil {
		t.say(fmt.Sprintf("This is shard %d/%d, with %d of %s. `xcheck merge` joins the JSON reports of all shards.",
			shard.Index, shard.Count, len(t.all), count(len(shard.Plan), "target")))
	}
	if rest := t.detailsLeft(run); rest != "" && !t.Details {
		t.say("--details also shows " + rest + ".")
	}
}

// say writes a sentence, unless it is empty.
func (t *textWriter) say(sentence string) {
	if sentence != "" {
		t.paragraph("", 0, jsvalue.Printable(sentence))
	}
}

// causes gives each cause of the findings below the gate one row, with its remedy.
func (t *textWriter) causes() {
	groups := byCause(t.totals.belowGate)
	if len(groups) == 0 {
		return
	}
	t.gap()
	t.line(t.paint(bold, count(len(t.totals.belowGate), "finding")+" below the gate"), t.paint(dim, ", which fail nothing"))
	isGuardAdvised := false
	for i, g := range groups {
		if remedy, advisesGuard := strings.CutSuffix(g.Remedy, " "+report.GuardAdvice); advisesGuard {
			g.Remedy, isGuardAdvised = remedy, true
		}
		if i == maxCauses {
			t.line("  … and ", count(len(groups)-i, "more cause"))
			break
		}
		t.paragraph("  ", len("    "), jsvalue.Printable(g.String()))
	}
	if isGuardAdvised {
		t.line("  `xcheck guard` writes modules that refuse the inputs of medium findings before the call.")
	}
}

// sharedWarnings says once each warning of the targets that are only counted.
func (t *textWriter) sharedWarnings() (sentences []string) {
	if t.isFull {
		return nil
	}
	whom := map[string][]string{}
	for _, e := range having(t.all, tested, proved) {
		for _, text := range e.Warnings {
			if whom[text] == nil {
				sentences = append(sentences, text)
			}
			whom[text] = append(whom[text], e.name())
		}
	}
	for i, text := range sentences {
		sentences[i] = some(whom[text], maxNamesListed/2) + ": " + text
	}
	return sentences
}

// projectsOf names the Dafny project files that applied unasked.
func projectsOf(run *report.Run) string {
	var projects []string
	for _, r := range run.Reports {
		if r.Provenance != nil && r.Provenance.Project != "" && !slices.Contains(projects, r.Provenance.Project) {
			projects = append(projects, r.Provenance.Project)
		}
	}
	if projects == nil {
		return ""
	}
	return "The model was read with the files and options of " + some(projects, maxNamesListed) + "."
}

// warningsOf lists the sentences on the sources of a run.
func warningsOf(run *report.Run) (all []string) {
	for _, warning := range run.Warnings() {
		all = append(all, warning.Message)
	}
	return all
}

// evidenceOf says what the verdicts of a run rest on together: the cases, their domain and the seed.
func evidenceOf(all []entry) string {
	var domains, seeds []string
	var cases, reused int
	for _, e := range all {
		if e.Cases+e.ContractCases == 0 {
			continue
		}
		cases, domains, seeds = cases+e.Cases+e.ContractCases, append(domains, e.Domain), append(seeds, fmt.Sprint(e.Seed))
		if e.Reused {
			reused++
		}
	}
	if cases == 0 {
		return ""
	}
	distinct := func(words []string) string { return some(slices.Compact(slices.Sorted(slices.Values(words))), 2) }
	text := fmt.Sprintf("%s from %s, seed %s.", count(cases, "case"), distinct(domains), distinct(seeds))
	if reused > 0 {
		text += fmt.Sprintf(" Reused from an earlier run: %d of %s.", reused, count(len(all), "verdict"))
	}
	return text
}

// unreachedLines names the first places of the JavaScript that no case of a target reached.
func (t *textWriter) unreachedLines() string {
	var places []string
	for _, e := range t.all {
		for _, place := range e.unreachedCode() {
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	if places == nil || t.isFull {
		return ""
	}
	return "In some target, no case reached " + some(places, maxNamesListed) + "."
}

// detailsLeft counts what only --details shows.
func (t *textWriter) detailsLeft(run *report.Run) string {
	var notes, assuming, partial, unpaired, private int
	for _, e := range t.all {
		if !t.isFull {
			notes, assuming, partial = notes+len(noteRows(e)), assuming+min(len(e.Assumptions), 1), partial+min(len(e.unreached()), 1)
		}
	}
	for _, r := range run.Reports {
		unpaired, private = unpaired+len(r.Unpaired.Exports)+len(r.Unpaired.Model), private+len(r.Private)
	}
	var parts []string
	add := func(n int, noun, rest string) {
		if n > 0 {
			parts = append(parts, joinGiven(" ", count(n, noun), rest))
		}
	}
	if !t.isFull {
		add(len(t.totals.accepted), "accepted finding", "")
	}
	add(notes, "note", "")
	add(assuming, "target", "with assumptions")
	add(partial, "target", "with branches that no case reached")
	add(unpaired, "unpaired function", "")
	add(private, "private function", "left out")
	return strings.Join(parts, ", ")
}
