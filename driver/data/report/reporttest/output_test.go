package reporttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/codegen/source/lsc/lsctest"
)

func TestRealOutputIsValid(t *testing.T) {
	root, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	xcheck := filepath.Join(dir, "xcheck")
	tools := "-X 'xcheck/driver/host/toolchain.installed=" + filepath.Join(root, ".tools") + "'"
	if output, err := exec.Command("go", "build", "-ldflags", tools, "-o", xcheck, "xcheck/cmd/xcheck").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	validate := func(data []byte, want string) {
		t.Helper()
		if err := Validate(data); err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%v, want %s in\n%s", err, want, data)
		}
	}
	source := filepath.Join(root, "testdata", "cases", "accounts.ts")
	for _, run := range []struct {
		want string
		args []string
	}{
		{`"optional-presence"`, []string{source, "--no-verify"}},
		{`"shard"`, []string{"run", "--shard", "0/1"}},
		{`"not-checked"`, []string{"missing.ts"}},
	} {
		command := exec.Command(xcheck, append(run.args, "--json", "--harness", "harness",
			"--only", "effectiveSettings", "--checks", "contract,differential", "--cases", "500")...)
		command.Dir = dir
		command.Env = append(append(os.Environ(), lsctest.Env()...),
			"XCHECK_CACHE="+filepath.Join(dir, "cache"), "LEMMASCRIPT_CROSSCHECK_CACHE="+filepath.Join(dir, "cases"))
		output, _ := command.Output() // none of these runs is clean
		validate(output, run.want)
	}
	cases, _ := filepath.Glob(filepath.Join(dir, "cases", "*.json"))
	if len(cases) == 0 {
		t.Error("no case was saved")
	}
	for _, path := range cases {
		data, _ := os.ReadFile(path)
		validate(data, `"cause"`)
	}
}
