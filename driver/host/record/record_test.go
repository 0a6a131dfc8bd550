package record

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/driver/data/manifest"
	"xcheck/driver/host/schedule"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestEveryByteOfTheCodeIsBound(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"main é.mjs": `export { f } from "dep";`, "node_modules/dep/index.js": "exports.f = 1;\n"}
	for path, content := range files {
		write(t, path, content)
	}
	b := binder{subjects: map[string]Subject{}, absent: map[string]bool{}}
	b.code(&schedule.Code{Main: manifest.File{Path: "main é.mjs", SHA256: manifest.Hash([]byte(files["main é.mjs"]))}})
	if b.err != nil || len(b.subjects) != len(files) {
		t.Fatal(b.subjects, b.err)
	}
	s := Statement{Predicate: Predicate{Absent: []string{"main.dfy"}}}
	for _, subject := range b.subjects {
		s.Subject = append(s.Subject, subject)
	}
	for path, content := range files {
		write(t, path, content+"\r")
		if diff := cmp.Diff([]Difference{{Name: path, Change: Changed}}, s.CheckFiles()); diff != "" {
			t.Error(diff)
		}
		write(t, path, content)
	}
	write(t, "main.dfy", "")
	if diff := cmp.Diff([]Difference{{Name: "main.dfy", Change: Appeared}}, s.CheckFiles()); diff != "" {
		t.Error(diff)
	}
	if b.file(Source, "main.dfy", new("another hash")); b.err == nil {
		t.Error("a file that changed during the run was bound")
	}
}

func TestCompareMissesNoEdit(t *testing.T) {
	statement := func() *Statement {
		return &Statement{Subject: []Subject{{Name: "a.ts"}}, Predicate: Predicate{Results: []Verdict{
			{Target: "f", Conclusion: "issue", Cases: 5, Counterexamples: []Counterexample{{Call: "f(1)"}}},
			{Target: "g", Conclusion: "no-issue", Cases: 7, Timed: true},
		}}}
	}
	for name, edit := range map[string]func(*Statement){
		"conclusion": func(s *Statement) { s.Predicate.Results[0].Conclusion = "no-issue" },
		"cases":      func(s *Statement) { s.Predicate.Results[0].Cases++ },
		"timed":      func(s *Statement) { s.Predicate.Results[0].Timed = true },
		"witness":    func(s *Statement) { s.Predicate.Results[0].Counterexamples[0].Call = "f(2)" },
		"waiver":     func(s *Statement) { s.Predicate.Results[0].Waiver = "fine" },
		"dropped":    func(s *Statement) { s.Predicate.Results = s.Predicate.Results[1:] },
		"repeated":   func(s *Statement) { s.Predicate.Results = slices.Repeat(s.Predicate.Results[:1], 2) },
		"unbound":    func(s *Statement) { s.Subject = nil },
	} {
		saved := statement()
		if edit(saved); len(saved.Compare(statement())) == 0 {
			t.Errorf("%s: the edit went unnoticed", name)
		}
	}
	saved := statement()
	if saved.Predicate.Results[1].Cases++; saved.Compare(statement()) != nil {
		t.Error("a timed search must not need the same number of cases")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\uFEFF" + `{"_type":"` + StatementType + `","predicateType":"` + PredicateType +
		`","subject":[{"name":"a"}],"predicate":{"command":"run","settings":{"flags":{"maxInt":"5"}},"results":[{}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := Decode(data); err == nil && (len(s.Subject) == 0 || len(s.Predicate.Results) == 0) {
			t.Error("a record that claims nothing was accepted")
		}
	})
}
