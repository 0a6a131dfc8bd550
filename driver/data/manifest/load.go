package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"xcheck/driver/data/report"
)

// Folders returns the names of the harness's source folders, in order. A folder that has lost
// only its manifest is still listed, so that its source cannot drop out of a run unnoticed.
func Folders(harness string) ([]string, error) {
	entries, err := os.ReadDir(harness)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		for _, name := range []string{FileName, VerificationName, ContractsName} {
			if _, err := os.Lstat(filepath.Join(harness, entry.Name(), name)); err == nil {
				folders = append(folders, entry.Name())
				break
			}
		}
	}
	return folders, nil
}

// Load reads and validates the manifest of a source's folder. Its error is a *report.Obstacle.
func Load(folder string) (*Manifest, error) {
	var m Manifest
	path := filepath.Join(folder, FileName)
	if err := decode(path, &m); err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, damaged(path, err)
	}
	return &m, nil
}

// LoadVerification reads the verification of a source's folder. Its error is a *report.Obstacle.
func LoadVerification(folder string) (*Verification, error) {
	var v Verification
	if err := decode(filepath.Join(folder, VerificationName), &v); err != nil {
		return nil, err
	}
	return &v, nil
}

func decode(path string, into any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(path, errors.New("it is missing"))
	} else if err != nil {
		return damaged(path, err)
	}
	data = Normalize(data)
	// The format is read alone, since a newer one may give other keys a new shape.
	var head struct{ Format int }
	if err := json.Unmarshal(data, &head); err != nil {
		return damaged(path, err)
	}
	if head.Format > Format {
		return &report.Obstacle{
			ReasonCode: report.DamagedHarness,
			Reason:     fmt.Sprintf("%s has format %d, and this xcheck reads up to format %d.", path, head.Format, Format),
			NextStep:   "Upgrade xcheck.",
		}
	}
	if head.Format < 1 {
		return damaged(path, errors.New("it states no format"))
	}
	if err := json.Unmarshal(data, into); err != nil {
		return damaged(path, err)
	}
	return nil
}

func damaged(path string, cause error) error {
	return &report.Obstacle{
		ReasonCode: report.DamagedHarness,
		Reason:     fmt.Sprintf("%s is damaged: %v.", path, cause),
		NextStep:   "Restore it from version control, or run `xcheck build` on its source.",
	}
}

func (m *Manifest) validate() error {
	if m.Source == "" {
		return errors.New("it names no source")
	}
	for _, file := range m.Files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("the generated file %q lies outside its folder", file.Path)
		}
	}
	for _, target := range m.Targets {
		if target.Obstacle != nil {
			continue
		}
		if !filepath.IsLocal(target.Folder) || target.Folder == "." || strings.Contains(target.Folder, "/") {
			return fmt.Errorf("the folder %q of %s is not a plain name", target.Folder, target.Name)
		}
		for _, param := range target.Params {
			if int(param.Type) < 0 || int(param.Type) >= len(m.Types) {
				return fmt.Errorf("parameter %s of %s has no type", param.Name, target.Name)
			}
		}
	}
	return nil
}
