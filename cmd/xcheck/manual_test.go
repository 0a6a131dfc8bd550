package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

// readManual returns the text of the README and of each page, by path.
func readManual(t *testing.T) map[string]string {
	t.Helper()
	t.Chdir("../..")
	paths, _ := filepath.Glob("docs/*.md") // the pattern is well formed
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	pages := readManual(t)
	for path, text := range pages {
		if path != "README.md" && !strings.Contains(pages["README.md"], "("+path+")") {
			t.Errorf("the README does not list %s", path)
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			isAnchor := func(title []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}
			if err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), isAnchor) {
				t.Errorf("%s has a broken link %s", path, match[0])
			}
		}
	}
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	var manual string
	for _, text := range readManual(t) {
		manual += text
	}
	for _, command := range kong.Must(new(commands), kong.Vars{"version": version}).Model.Children {
		for _, flag := range command.Flags {
			if !regexp.MustCompile(`--` + flag.Name + `[^\w-]`).MatchString(manual) {
				t.Errorf("the manual does not name --%s of %s", flag.Name, command.Name)
			}
		}
	}
}
