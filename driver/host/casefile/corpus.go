package casefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
)

// CorpusSchema names the format of a file in a corpus.
const CorpusSchema = "xcheck.corpus/v1"

// maxNameLength keeps a file's name far below any file system's limit.
const maxNameLength = 100

var unportable = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// Corpus is a directory of inputs that once gave a finding, one to a file. They are keyed by
// source and target and hold no hash, so they outlive edits.
type Corpus struct {
	dir   string
	saved map[report.Unit][]job.Case
}

type corpusEntry struct {
	Schema      string `json:"schema"`
	report.Unit        // Source is relative to the corpus
	job.Case
}

// OpenCorpus reads the corpus in dir, and makes the directory if there is none.
func OpenCorpus(dir string) (*Corpus, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	corpus := &Corpus{dir: dir, saved: map[report.Unit][]job.Case{}}
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, file.Name())
		entry, err := readEntry(path)
		if err != nil {
			return nil, fmt.Errorf("%s in the corpus cannot be used: %w; restore or delete it", path, err)
		}
		corpus.saved[entry.Unit] = append(corpus.saved[entry.Unit], entry.Case)
	}
	return corpus, nil
}

func readEntry(path string) (corpusEntry, error) {
	var entry corpusEntry
	data, err := os.ReadFile(path)
	if err != nil {
		return entry, err
	}
	if err := decodeAs(CorpusSchema, data, &entry); err != nil {
		return entry, err
	}
	if entry.Source == "" || entry.Target == "" {
		return entry, errors.New(`it has no "source" or no "target"`)
	}
	return entry, validate(entry.Case)
}

// Cases returns the inputs that the corpus held for a target when it was opened.
func (c *Corpus) Cases(source, target string) []job.Case { return c.saved[c.key(source, target)] }

// Add saves the input of an issue. A file that is already there is left alone.
func (c *Corpus) Add(source, target string, issue *report.Issue) error {
	entry := corpusEntry{CorpusSchema, c.key(source, target), inputOf(issue)}
	base := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	label := unportable.ReplaceAllString(base+"-"+target, "_")
	hash := shortHash(entry.Source, target, string(entry.Category), witness(entry.Case))
	path := filepath.Join(c.dir, fmt.Sprintf("%.*s-%s.json", maxNameLength, label, hash))
	_, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return writeJSON(path, entry)
}

func (c *Corpus) key(source, target string) report.Unit {
	return report.Unit{Source: report.Relative(c.dir, source), Target: target}
}
