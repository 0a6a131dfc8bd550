package casefile

import (
	"os"
	"path/filepath"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// Find returns what the value of --replay names: for an ID or a case file, that case; for a JSON
// report, the cases of all its findings; for REPORT#ID, that one of them. There is at least one.
// Its error is a *report.Obstacle.
func Find(reference string) ([]Case, error) {
	path, id := reference, ""
	at := strings.LastIndexByte(reference, '#')
	if at >= 0 && idShape.MatchString(reference[at+1:]) {
		path, id = reference[:at], reference[at+1:]
	}
	data, err := os.ReadFile(path)
	if idShape.MatchString(reference) || err != nil && !strings.ContainsAny(reference, "./#") {
		return findSaved(reference)
	}
	var cases []Case
	if err == nil {
		cases, err = casesIn(data)
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	for _, c := range cases {
		if c.ID == id {
			return []Case{c}, nil
		}
	}
	if id != "" || len(cases) == 0 {
		return nil, refusal("Give the report of the run that failed.", "%s holds no %s.", path, strings.TrimSpace("finding "+id))
	}
	return cases, nil
}

func findSaved(id string) ([]Case, error) {
	dir, err := Dir()
	if err != nil {
		return nil, refusal("Set LEMMASCRIPT_CROSSCHECK_CACHE.", "The directory of saved cases is unknown: %v.", err)
	}
	c, err := Load(dir, id)
	if err != nil {
		return nil, err
	}
	return []Case{c}, nil
}

func casesIn(data []byte) ([]Case, error) {
	schema, err := schemaOf(data)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(schema, "lemmascript-crosscheck.case/") {
		c, err := decode(data)
		return []Case{c}, err
	}
	run, err := report.Decode(manifest.Normalize(data))
	if err != nil {
		return nil, err
	}
	var cases []Case
	for r, target := range run.Targets() {
		if r.Provenance == nil {
			continue
		}
		r.Provenance.MakeAbsolute()
		for _, issue := range target.Issues {
			c := New(r, target, &issue)
			if err := validate(c.Case); err != nil {
				return nil, err
			}
			c.ID = issue.ID
			cases = append(cases, local(c, r.Path()))
		}
	}
	return cases, nil
}

// local swaps the absolute paths of the machine that wrote a report for those of this one, taking
// a deployed module to lie where it did relative to the source.
func local(c Case, source string) Case {
	runtime, err := filepath.Rel(filepath.Dir(c.Source), c.Runtime)
	if err == nil {
		c.Runtime = filepath.Join(filepath.Dir(source), runtime)
	}
	c.Source = source
	return c
}
