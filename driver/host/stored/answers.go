package stored

// equivalence.json holds what the prover said of each target, under the answer's basis: a hash of the model,
// the types and the JavaScript that the target reaches. An answer counts only while its basis is today's.
//
// It merges as verification.json does. A new answer is filed under the function whose edit made it necessary,
// and the entries of other functions are left as they are, with any answers that have been superseded.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"xcheck/driver/data/manifest"
)

type answersDocument struct {
	Format  int            `json:"format"`
	Prover  int            `json:"prover"`
	Targets []*answerEntry `json:"targets"`
}

type answerEntry struct {
	Name    string        `json:"name"`
	Answers []filedAnswer `json:"answers,omitempty"`
}

type filedAnswer struct {
	Basis string `json:"basis"`
	// Answer stays as it was written, since its anchors may be of code that has changed.
	Answer json.RawMessage `json:"answer"`
}

// Answers are those of one folder. Their paths are relative to the harness.
type Answers struct {
	document  answersDocument
	manifest  *manifest.Manifest
	graph     manifest.ProofGraph
	typeNames []string
	harness   string
	lines     *Lines // once they are needed
}

// HasAnswers reports whether a build has written the file into a folder.
func HasAnswers(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, manifest.AnswersName))
	return err == nil
}

// LoadAnswers reads the answers that this prover has left in a folder, if there are any. With an error, which
// is a *report.Obstacle, it returns none.
func LoadAnswers(folder string, m *manifest.Manifest) (a *Answers, err error) {
	var read answersDocument
	if HasAnswers(folder) {
		_, err = decode(filepath.Join(folder, manifest.AnswersName), &read)
	}
	a = &Answers{
		document: answersDocument{Format: manifest.Format, Prover: manifest.ProverRevision},
		manifest: m, graph: manifest.GraphOf(m.Declarations), typeNames: typeNames(m.Types),
		harness: filepath.Dir(folder),
	}
	for _, t := range m.Targets {
		entry := &answerEntry{Name: t.Name}
		at := slices.IndexFunc(read.Targets, func(e *answerEntry) bool { return e != nil && e.Name == t.Name })
		if at >= 0 && err == nil && read.Prover == manifest.ProverRevision {
			entry = read.Targets[at]
		}
		if t.HasStoredAnswer() {
			a.document.Targets = append(a.document.Targets, entry)
		}
	}
	return a, err
}

// Basis hashes all that an answer on a target depends on, given a hash of the JavaScript that it reaches.
func (a *Answers) Basis(t *manifest.Target, code string) string {
	call := manifest.Target{Signature: t.Signature, Method: t.Method, Returns: t.Returns, Arguments: t.Arguments}
	text := fmt.Sprintln(code, a.manifest.DafnyFlags, withTypeNames(call, a.manifest.Types, a.typeNames))
	// A proof may use what a lemma says of any function that it reaches.
	reach := a.graph.Reach(t.Proofs...)
	for _, name := range a.manifest.ProofsOf(&manifest.Target{Proofs: reach}, a.graph) {
		text += fmt.Sprintln(name, a.graph[name].Hash)
	}
	return fmt.Sprintf("%.20s", manifest.Hash([]byte(text)))
}

func (a *Answers) readLines() Lines {
	if a.lines == nil {
		a.lines = new(LinesOf(a.harness, a.manifest))
	}
	return *a.lines
}

// Find returns the answer that has a basis.
func (a *Answers) Find(basis string) (answer manifest.Answer, isFound bool) {
	for _, entry := range a.document.Targets {
		for _, filed := range entry.Answers {
			if filed.Basis != basis {
				continue
			}
			lines := newLines(a.manifest)
			if anchor.Match(filed.Answer) {
				lines = a.readLines()
			}
			if lines.Unmarshal(filed.Answer, &answer) == nil {
				return answer, true
			}
		}
	}
	return manifest.Answer{}, false
}

// Update returns the file with some new answers. Bases has that of each target for which today's answer is
// wanted, and both maps are by the names of targets.
func (a *Answers) Update(bases map[string]string, answers map[string]manifest.Answer) []byte {
	isCurrent, byDeclaration := map[string]bool{}, map[string]string{}
	for _, t := range a.manifest.Targets {
		isCurrent[bases[t.Name]] = true
		if _, isNew := answers[t.Name]; isNew && len(t.Proofs) > 0 {
			byDeclaration[t.Proofs[0]] = t.Name
		}
	}
	for _, t := range a.manifest.Targets {
		answer, isNew := answers[t.Name]
		if !isNew {
			continue
		}
		cause := a.causeOf(&t, byDeclaration)
		at := slices.IndexFunc(a.document.Targets, func(e *answerEntry) bool { return e.Name == cause })
		entry := a.document.Targets[at]
		entry.Answers = slices.DeleteFunc(entry.Answers, func(filed filedAnswer) bool {
			return !isCurrent[filed.Basis] || filed.Basis == bases[t.Name]
		})
		entry.Answers = append(entry.Answers, filedAnswer{bases[t.Name], a.readLines().Marshal(answer)})
	}
	return treeOf(a.document).layOut()
}

// causeOf returns the target whose edit has given another a new answer. Of those that this one reaches, and
// that have a new answer too, it is the one that reaches the least.
func (a *Answers) causeOf(t *manifest.Target, byDeclaration map[string]string) string {
	reach := a.graph.Reach(t.Proofs...)
	cause, least := t.Name, len(reach)
	for _, name := range reach {
		if byDeclaration[name] == "" || slices.Contains(t.Proofs, name) {
			continue
		}
		if size := len(a.graph.Reach(name)); size < least {
			cause, least = byDeclaration[name], size
		}
	}
	return cause
}
