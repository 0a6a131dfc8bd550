package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"xcheck/driver/data/manifest"
)

// Verify refuses a replay when the case's source, runtime or an imported file is not as it was.
// Set Source and Runtime first if the files have moved. Its error is a *report.Obstacle.
func (c Case) Verify() error {
	if err := c.verifyFile(c.Source, c.SourceSHA256); err != nil {
		return err
	}
	if err := c.verifyFile(c.Runtime, c.RuntimeSHA256); err != nil {
		return err
	}
	for _, imported := range c.Imports {
		if err := c.verifyFile(filepath.Join(filepath.Dir(c.Source), imported.Path), imported.SHA256); err != nil {
			return err
		}
	}
	return nil
}

func (c Case) verifyFile(path, want string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return refusal("If the files have moved, name the source, and give a deployed module with --runtime.",
			"A file of case %s cannot be read: %v.", c.ID, err)
	}
	raw := sha256.Sum256(content) // what lemmascript-crosscheck records
	if manifest.Hash(content) != want && hex.EncodeToString(raw[:]) != want {
		return refusal("Restore the file, or run the check without --replay. With --corpus, findings outlive edits.",
			"%s has changed since case %s was saved: its hash differs.", path, c.ID)
	}
	return nil
}
