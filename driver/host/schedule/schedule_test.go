package schedule

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/binaries"
	"xcheck/driver/host/cache"
)

func TestAShellReadsACommandBackAsItsWords(t *testing.T) {
	words := []string{"plain.ts", "", "two words", "it's", `"$HOME"`, "`id`", "*", "~", "a;b", "é\n", `\`, "#x", "=x", "--flag=-x y"}
	out, err := exec.Command("sh", "-c", `printf '%s|' `+Command(words)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func taskOf(name string, cases, branches int) *Task {
	target := manifest.Target{
		Signature: manifest.Signature{Name: name, Params: make([]manifest.Param, 1)},
		Branches:  make([]manifest.Branch, branches),
	}
	return &Task{Source: new(Source), Target: target, Job: job.Job{Target: target, Settings: job.Settings{Cases: cases}}}
}

func TestEveryLaneIsScheduledOnce(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	var tasks []*Task
	for _, cases := range []int{1, 1_000_000, 3_500_000, 100, 20_000_000} {
		tasks = append(tasks, taskOf("f", cases, 0))
		for jobs := 1; jobs < 10; jobs++ {
			scheduled := map[*Task][]int{}
			for _, s := range divide(tasks, jobs) {
				scheduled[s.task] = append(scheduled[s.task], s.lanes...)
			}
			for _, task := range tasks {
				if want := allLanes(&task.Job); !slices.Equal(scheduled[task], want) {
					t.Errorf("with %d jobs: got lanes %v, want %v", jobs, scheduled[task], want)
				}
			}
		}
	}
}

func TestSlowTargetsGoFirstAndSpareCoresShareOne(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	small, branchy, measured := taskOf("small", 1, 1), taskOf("branchy", 1, 50), taskOf("measured", 1, 0)
	measured.lanes = []job.LaneResult{{Seconds: 9}}
	measured.rememberCost()
	shares := divide([]*Task{small, branchy, measured}, 2)
	if shares[0].task != measured || shares[1].task != branchy {
		t.Errorf("%s and %s go first", shares[0].task.Target.Name, shares[1].task.Target.Name)
	}
	if shares := divide([]*Task{taskOf("long", 4_000_000, 0)}, 4); len(shares) != 4 {
		t.Errorf("one long target got %d processes of 4", len(shares))
	}
}

// scripted returns a task of two lanes whose binary is a shell script.
func scripted(t *testing.T, script string) *Task {
	path := filepath.Join(t.TempDir(), "binary")
	if err := os.WriteFile(path, []byte("#!/bin/sh\nread -r job\n"+script), 0o777); err != nil {
		t.Fatal(err)
	}
	task := taskOf("f", 2_000_000, 0)
	task.binary = &binaries.Binary{Path: path}
	return task
}

func TestARetryAsksOnlyForTheLanesThatAreLeft(t *testing.T) {
	task := scripted(t, `case $job in
		*'"lanes":[0,1]'*) echo '{"lane":{"lane":1,"cases":11}}'; exit 9;;
		*'"lanes":[0]'*) echo '{"progress":7}'; echo '{"lane":{"lane":0,"cases":7}}'; cat;;
	esac`)
	progress := 0
	lanes := task.Run(t.Context(), task.Job, func(n int) { progress += n })
	if len(lanes) != 2 || lanes[0].Cases != 7 || lanes[1].Cases != 11 || progress != 7 {
		t.Errorf("got %+v, and progress %d", lanes, progress)
	}
}

func TestABinaryThatKeepsDyingGivesItsLastWords(t *testing.T) {
	for script, want := range map[string]string{
		`printf 'out of memory\n\ngoroutine 1' >&2; exit 2`: "twice (exit status 2). out of memory",
		`echo "?"; cat`: "looking for beginning of value).",
		`exit 0`:        "(EOF).",
	} {
		task := scripted(t, script)
		for _, lane := range task.Run(t.Context(), task.Job, nil) {
			if o := lane.Obstacle; o == nil || o.ReasonCode != report.WorkerFailed || !strings.HasSuffix(o.Reason, want) {
				t.Errorf("%s: got %+v", script, o)
			}
		}
	}
}

func TestAnInterruptKeepsTheLanesThatFinished(t *testing.T) {
	task := scripted(t, `echo '{"lane":{"lane":0,"cases":5}}'; echo '{"progress":1}'; sleep 600`)
	ctx, cancel := context.WithCancel(t.Context())
	lanes := task.Run(ctx, task.Job, func(int) { cancel() })
	if lanes[0].Cases != 5 || lanes[1].Obstacle == nil || lanes[1].Obstacle.ReasonCode != report.Interrupted {
		t.Errorf("got %+v", lanes)
	}
}

func TestResultsAreRememberedAlreadyIfOnlyTheirTimesDiffer(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	task, key := taskOf("f", 1, 0), cache.Key("f")
	task.lanes = []job.LaneResult{{Cases: 7, Seconds: 2}}
	if task.isRemembered(key) {
		t.Error("an empty cache holds the results")
	}
	for _, test := range []struct {
		kept []job.LaneResult
		want bool
	}{
		{[]job.LaneResult{{Cases: 7, Seconds: 1}}, true},
		{[]job.LaneResult{{Cases: 8, Seconds: 2}}, false},
		{[]job.LaneResult{{Cases: 7, Seconds: 2}, {Lane: 1}}, false},
	} {
		encoded, _ := json.Marshal(test.kept)
		if err := cache.Put(resultsKind, key, encoded); err != nil || task.isRemembered(key) != test.want {
			t.Errorf("with %s in the cache: want %v (%v)", encoded, test.want, err)
		}
	}
}
