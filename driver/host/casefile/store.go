package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// Dir returns the directory of saved cases, which is the one that lemmascript-crosscheck uses.
func Dir() (string, error) {
	dir := os.Getenv("LEMMASCRIPT_CROSSCHECK_CACHE")
	if dir != "" {
		return dir, nil
	}
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(home, ".cache")
	}
	return filepath.Join(cache, "lemmascript-crosscheck", "cases"), nil
}

// Save writes the case into dir as ID.json.
func Save(dir string, c Case) error { return writeJSON(filepath.Join(dir, c.ID+".json"), c) }

// Load reads the case with the ID from dir. Its error is a *report.Obstacle.
func Load(dir, id string) (Case, error) {
	if !idShape.MatchString(id) {
		return Case{}, refusal(copyTheID, "%q is not a finding's ID, which is ten lowercase hex digits.", id)
	}
	path := filepath.Join(dir, id+".json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Case{}, refusal("For a finding from another machine, give its JSON report: --replay REPORT.json#"+id,
			"No case %s is saved in %s.", id, dir)
	}
	var c Case
	if err == nil {
		c, err = decode(data)
	}
	if err == nil && c.ID != id {
		err = fmt.Errorf("it holds the case %s", c.ID)
	}
	if err != nil {
		return Case{}, unreadable(path, err)
	}
	return c, nil
}

func decode(data []byte) (Case, error) {
	var c Case
	if err := decodeAs(Schema, data, &c); err != nil {
		return Case{}, err
	}
	for _, field := range [][2]string{
		{"source", c.Source}, {"sourceSha256", c.SourceSHA256}, {"runtime", c.Runtime},
		{"runtimeSha256", c.RuntimeSHA256}, {"target", c.Target}, {"runtimeTarget", c.RuntimeTarget},
	} {
		if field[1] == "" {
			return Case{}, fmt.Errorf("it has no %q", field[0])
		}
	}
	if err := validate(c.Case); err != nil {
		return Case{}, err
	}
	switch {
	case !idShape.MatchString(c.ID):
		return Case{}, fmt.Errorf("its ID %q is not ten lowercase hex digits", c.ID)
	case c.Cause != "" && c.ID != c.digest(): // lemmascript-crosscheck lets its own files be edited
		return Case{}, fmt.Errorf("it was edited: its contents no longer give the ID %s", c.ID)
	}
	return c, nil
}

func validate(input job.Case) error {
	switch {
	case !slices.Contains(report.Categories, input.Category):
		return fmt.Errorf("its category %q is not one that this xcheck knows", input.Category)
	case input.Args == nil:
		return errors.New(`it has no "args"`)
	}
	return nil
}

func schemaOf(data []byte) (string, error) {
	var head struct{ Schema string }
	if err := json.Unmarshal(manifest.Normalize(data), &head); err != nil {
		return "", fmt.Errorf("it is cut short or damaged: %w", err)
	}
	return head.Schema, nil
}

// decodeAs looks at the schema first, so that a newer file is not called damaged.
func decodeAs(schema string, data []byte, into any) error {
	found, err := schemaOf(data)
	if err != nil {
		return err
	}
	if found != schema {
		return fmt.Errorf("its schema is %q, and this xcheck reads %s", found, schema)
	}
	if err := json.Unmarshal(manifest.Normalize(data), into); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

func writeJSON(path string, content any) error {
	var text bytes.Buffer
	if err := report.Encode(&text, content); err != nil {
		return err
	}
	// Most cases have been saved by an earlier run, and writing one waits for the disk.
	if saved, _ := os.ReadFile(path); bytes.Equal(saved, text.Bytes()) && os.Chtimes(path, time.Time{}, time.Now()) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, text.Bytes(), 0o644)
}

const (
	copyTheID = "Copy the replay command from the report."
	findAgain = "Run the check without --replay to find the case again."
)

func refusal(nextStep, format string, args ...any) error {
	return &report.Obstacle{ReasonCode: report.ReplayRefused, Reason: fmt.Sprintf(format, args...), NextStep: nextStep}
}

func unreadable(path string, cause error) error {
	return refusal(findAgain, "%s cannot be replayed: %v.", path, cause)
}
