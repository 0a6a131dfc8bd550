package ci

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func recipe(t *testing.T, name string) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, name, 3); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func filter(input string, command *exec.Cmd) (output, complaints string, err error) {
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	stdout, err := command.Output()
	return string(stdout), stderr.String(), err
}

func TestWorkflowPassesActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("../../.tools/lint/bin/actionlint")
	if err != nil {
		if actionlint, err = exec.LookPath("actionlint"); err != nil {
			t.Skip("actionlint is not installed; run `make tools`")
		}
	}
	workflow := recipe(t, "github")
	for _, want := range []string{"index: [0, 1, 2]", `--shard "$INDEX/3"`, `>> "$GITHUB_PATH"`} {
		if !strings.Contains(workflow, want) {
			t.Errorf("the workflow lacks %s", want)
		}
	}
	if output, complaints, err := filter(workflow, exec.Command(actionlint, "-")); err != nil {
		t.Errorf("%v\n%s%s", err, output, complaints)
	}
	var single strings.Builder
	err = Write(&single, "github", 1)
	if output, complaints, lintErr := filter(single.String(), exec.Command(actionlint, "-")); err != nil || lintErr != nil {
		t.Errorf("%v, %v\n%s%s", err, lintErr, output, complaints)
	}
	if strings.Count(single.String(), "runs-on") != 1 || strings.Contains(single.String(), "--shard") || !strings.Contains(single.String(), "--corpus") {
		t.Errorf("want one job that passes the corpus:\n%s", &single)
	}
	if _, _, err := filter(strings.Replace(workflow, "matrix.index", "matrix.other", 1), exec.Command(actionlint, "-")); err == nil {
		t.Error("actionlint passed a broken workflow")
	}
}

func TestJobIsAnIndexedKubernetesJob(t *testing.T) {
	decode := func(manifest string) (string, string, error) {
		return filter(manifest, exec.Command("go", "run", "-C", "testdata/decodejob", "."))
	}
	manifest := recipe(t, "kubernetes")
	output, complaints, err := decode(manifest)
	if err != nil {
		t.Fatalf("%v\n%s", err, complaints)
	}
	var job struct {
		Kind string
		Spec struct {
			CompletionMode string
			Completions    int
			Template       struct {
				Spec struct{ Containers []struct{ Command []string } }
			}
		}
	}
	if err := json.Unmarshal([]byte(output), &job); err != nil {
		t.Fatal(err)
	}
	if job.Kind != "Job" || job.Spec.CompletionMode != "Indexed" || job.Spec.Completions != 3 {
		t.Errorf("decoded %+v", job)
	}
	if _, complaints, _ := decode(strings.Replace(manifest, "workingDir", "workingdir", 1)); !strings.Contains(complaints, "unknown field") {
		t.Errorf("a misspelled field gave %q", complaints)
	}

	// The pod succeeds when xcheck leaves a report, whatever its verdict, and only then.
	for script, succeeds := range map[string]bool{`echo "$@"; exit 1`: true, "exit 2": false} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "xcheck"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
		words := job.Spec.Template.Spec.Containers[0].Command
		pod := exec.Command(words[0], words[1:]...)
		pod.Env = []string{"PATH=" + dir, "REPORTS=" + dir, "JOB_COMPLETION_INDEX=1"}
		err := pod.Run()
		written, _ := os.ReadFile(filepath.Join(dir, "shard-1.json"))
		if (err == nil) != succeeds || succeeds && !strings.Contains(string(written), "--shard 1/3") {
			t.Errorf("with %q the pod gave %v and wrote %q", script, err, written)
		}
	}
}
