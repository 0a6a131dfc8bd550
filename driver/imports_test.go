package driver

import (
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// dependencies lists the packages of xcheck that some packages link, themselves included.
func dependencies(t *testing.T, patterns ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list", "-deps"}, patterns...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Fields(string(out)), func(name string) bool { return !strings.HasPrefix(name, "xcheck/") })
}

func TestTheProgramsShareOnlyData(t *testing.T) {
	for user, forbidden := range map[string][]string{
		"driver/data":   {"driver/host", "driver/engine", "driver/rt", "codegen", "js"},
		"driver/host":   {"driver/engine", "driver/rt", "codegen"},
		"driver/engine": {"driver/host", "codegen", "js/bundle", "templates"},
		"codegen":       {"driver/engine"},
	} {
		for _, used := range dependencies(t, "xcheck/"+user+"/...") {
			if slices.ContainsFunc(forbidden, func(prefix string) bool { return strings.HasPrefix(used, "xcheck/"+prefix) }) {
				t.Errorf("%s depends on %s", user, used)
			}
		}
	}
}

func TestOnlyWhatATargetLinksIsEmbedded(t *testing.T) {
	linked := dependencies(t, "xcheck/driver/harness", "xcheck/driver/rt")
	var embedded []string
	err := fs.WalkDir(Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if dir := "xcheck/driver/" + path.Dir(name); err == nil && !entry.IsDir() && !slices.Contains(embedded, dir) {
			embedded = append(embedded, dir)
		}
		return err
	})
	linked = slices.DeleteFunc(linked, func(name string) bool { return !strings.HasPrefix(name, "xcheck/driver/") })
	slices.Sort(linked)
	slices.Sort(embedded)
	if err != nil || !slices.Equal(linked, embedded) {
		t.Errorf("linked: %v\nembedded: %v\n%v", linked, embedded, err)
	}
}
