package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
)

// acceptKeys is one [[accept]] table.
type acceptKeys struct {
	Source   string          `toml:"source"`
	Target   string          `toml:"target"`
	Category report.Category `toml:"category,omitempty"`
	Cause    string          `toml:"cause"`
	Witness  string          `toml:"witness,omitempty"`
	Reason   string          `toml:"reason"`

	call string
}

// Accept adds a table to the end of the file for each finding that fails a run, and returns a line on each.
// Where there is no file, it writes one into the working directory.
func (c *Config) Accept(run *report.Run, reason string) (added []string, err error) {
	var tables []acceptKeys
	for r, target := range run.Targets() {
		for _, issue := range target.Issues {
			if !target.Fails(issue) {
				continue
			}
			unit := c.unit(r.Path(), target.Target)
			t := acceptKeys{Source: unit.Source, Target: unit.Target, Category: issue.Category, Cause: issue.Cause, Reason: reason}
			if issue.Cause == report.Unexplained {
				t.Witness, t.call = witnessOf(issue), issue.Call
			}
			at := slices.IndexFunc(tables, func(other acceptKeys) bool {
				return other.Source == t.Source && other.Target == t.Target && other.Cause == t.Cause && t.Witness == ""
			})
			if at < 0 {
				tables = append(tables, t)
			} else {
				tables[at].Category = ""
			}
		}
	}
	// A table that is there and does not excuse its own finding would not do so a second time either.
	tables = slices.DeleteFunc(tables, func(t acceptKeys) bool {
		return t.Witness != "" && slices.ContainsFunc(c.accepted, func(e exception) bool {
			return e.witness != nil && e.witness.ID == witnessID(t.Witness) && e.category == t.Category && e.scope == scope{t.Source, t.Target}
		})
	})
	if len(tables) == 0 {
		return nil, nil
	}

	var text strings.Builder
	for _, t := range tables {
		keys, err := toml.Marshal(t)
		if err != nil {
			return nil, err
		}
		text.WriteString("\n[[accept]]\n")
		if t.call != "" {
			fmt.Fprintf(&text, "# %.110s\n", jsvalue.Printable(t.call))
		}
		text.Write(keys)
		added = append(added, fmt.Sprintf("%s in %s: %s", t.Target, t.Source, strings.TrimSpace(t.Cause+" "+fmt.Sprintf("%.60s", t.call))))
	}
	return added, extend(cmp.Or(c.Path, FileName), text.String())
}

func witnessOf(issue report.Issue) string {
	w := job.AcceptedWitness{Args: issue.Args, RuntimeArgs: issue.RuntimeArgs}
	if issue.Program == nil {
		w.Result = issue.RuntimeResult
	}
	text, _ := json.Marshal(w) // values always encode
	return string(text)
}

// extend adds text to a file, in the encoding and with the line ends that the file has.
func extend(path, text string) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	written := encoding.Nop
	if bytes.HasPrefix(old, []byte{0xff, 0xfe}) {
		written = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if bytes.HasPrefix(old, []byte{0xfe, 0xff}) {
		written = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	if len(old) == 0 {
		text = strings.TrimPrefix(text, "\n")
	} else if bytes.ContainsRune(old, '\r') {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	more, err := written.NewEncoder().Bytes([]byte(text))
	if err == nil {
		_, err = parse(path, slices.Concat(old, more))
	}
	if err != nil {
		return fmt.Errorf("cannot add [[accept]] tables, so the file stays as it is: %w", err)
	}
	return output.Replace(path, slices.Concat(old, more))
}
