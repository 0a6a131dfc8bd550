package stored

// verification.json holds what Dafny said of each proof, under the proof's basis: a hash of all that
// it rests on. A proof counts only while its basis is today's, so the file can vouch for no other text.
//
// It must merge too, and an edit to one function gives all its callers a new basis. So an answer is
// filed under the declaration whose edit made it necessary, and other entries are left as they are.
// After a merge, only the proofs that rest on edits of both branches have no answer.

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"

	"xcheck/driver/data/manifest"
)

type verificationDocument struct {
	Format       int      `json:"format"`
	Key          string   `json:"key"`
	Declarations []*entry `json:"declarations"`
}

// entry holds the answers that were new when a declaration last changed. Some have been superseded since.
type entry struct {
	Name   string      `json:"name"`
	Hash   string      `json:"hash"`
	Proved []string    `json:"proved,omitempty"` // their bases
	Open   []openProof `json:"open,omitempty"`
}

type openProof struct {
	Basis string `json:"basis"`
	manifest.Proof
}

// file replaces what the entry says of a basis.
func (e *entry) file(basis string, proof manifest.Proof) {
	if proof.Outcome == manifest.Verified && slices.Contains(e.Proved, basis) {
		return
	}
	at := slices.IndexFunc(e.Open, func(open openProof) bool { return open.Basis == basis })
	if at >= 0 && proof.Outcome != manifest.Verified {
		e.Open[at].Proof = proof
		return
	}
	e.Proved = slices.DeleteFunc(e.Proved, func(proved string) bool { return proved == basis })
	e.Open = slices.DeleteFunc(e.Open, func(open openProof) bool { return open.Basis == basis })
	if proof.Outcome == manifest.Verified {
		e.Proved = append(e.Proved, basis)
	} else {
		e.Open = append(e.Open, openProof{basis, proof})
	}
}

// byBasis lists the entries that say something of each basis.
func (d *verificationDocument) byBasis() map[string][]*entry {
	holders := map[string][]*entry{}
	for _, e := range d.Declarations {
		for _, basis := range e.Proved {
			holders[basis] = append(holders[basis], e)
		}
		for _, open := range e.Open {
			holders[open.Basis] = append(holders[open.Basis], e)
		}
	}
	return holders
}

// record adds Dafny's answers, which are by the name of a declaration.
func (d *verificationDocument) record(m *manifest.Manifest, proofs map[string]manifest.Proof) {
	earlier, entries, edited := map[string]*entry{}, map[string]*entry{}, map[string]bool{}
	for _, e := range d.Declarations {
		earlier[e.Name] = e
	}
	d.Declarations = nil
	for _, declaration := range m.Declarations {
		e := earlier[declaration.Name]
		if e == nil || e.Hash != declaration.Hash {
			e, edited[declaration.Name] = &entry{Name: declaration.Name, Hash: declaration.Hash}, true
		}
		d.Declarations, entries[e.Name] = append(d.Declarations, e), e
	}
	graph, holders := manifest.GraphOf(m.Declarations), d.byBasis()
	for _, declaration := range m.Declarations {
		proof, isAnswered := proofs[declaration.Name]
		if !isAnswered {
			continue
		}
		basis, reach := graph.Basis(declaration.Name), graph.Reach(declaration.Name)
		if holders[basis] == nil {
			cause := max(slices.IndexFunc(reach, func(name string) bool { return edited[name] }), 0)
			holders[basis] = []*entry{entries[reach[cause]]}
		}
		for _, e := range holders[basis] {
			e.file(basis, proof)
		}
	}
}

// judge finds the answers that hold for today's declarations.
func (d *verificationDocument) judge(m *manifest.Manifest) *manifest.Verification {
	graph, holders, proofs := manifest.GraphOf(m.Declarations), d.byBasis(), map[string]manifest.Proof{}
	for name := range graph {
		basis := graph.Basis(name)
		if holders[basis] != nil {
			proofs[name] = manifest.Proof{Symbol: name, Outcome: manifest.Verified}
		}
		for _, e := range holders[basis] {
			for _, open := range e.Open {
				if open.Basis == basis && open.Outcome.IsWorseThan(proofs[name].Outcome) {
					proofs[name] = open.Proof
				}
			}
		}
	}
	v := manifest.Judge(m, proofs)
	v.Key = d.Key
	return v
}

// UpdateVerification returns a folder's verification.json with new answers, and what it then says.
// Without answers, as under --no-verify, the earlier ones stay and so does their key.
func UpdateVerification(folder string, m *manifest.Manifest, key string, proofs map[string]manifest.Proof) ([]byte, *manifest.Verification) {
	d, err := readVerification(folder, m)
	if err != nil || d.Format != manifest.Format {
		d = &verificationDocument{Format: manifest.Format}
	}
	if proofs == nil && key != "" {
		key = cmp.Or(d.Key, key)
	}
	d.Key = key
	if proofs != nil {
		d.record(m, proofs)
	}
	return LinesOf(filepath.Dir(folder), m).anchor(treeOf(d), reflect.TypeOf(d)).layOut(), d.judge(m)
}

// LoadVerification reads the verification of a source's folder. Its error is a *report.Obstacle.
func LoadVerification(folder string, m *manifest.Manifest) (*manifest.Verification, error) {
	if m.Format < 3 {
		return loadVerificationByTarget(folder, m)
	}
	d, err := readVerification(folder, m)
	if err != nil {
		return nil, err
	}
	return d.judge(m), nil
}

func readVerification(folder string, m *manifest.Manifest) (*verificationDocument, error) {
	d := new(verificationDocument)
	err := decodeVerification(folder, m, d)
	d.Declarations = slices.DeleteFunc(d.Declarations, func(e *entry) bool { return e == nil })
	return d, err
}

func decodeVerification(folder string, m *manifest.Manifest, into any) error {
	path := filepath.Join(folder, manifest.VerificationName)
	text, err := decode(path, new(struct{}))
	if err != nil {
		return err
	}
	lines := newLines(m)
	if anchor.Match(text) { // only an open proof has a place
		lines = LinesOf(filepath.Dir(folder), m)
	}
	if err := lines.Unmarshal(text, into); err != nil {
		return damaged(path, err)
	}
	return nil
}
