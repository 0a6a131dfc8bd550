package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/casefile"
	"xcheck/driver/host/stored"
)

// signedZeroCause labels the findings that only --signed-zero shows.
const signedZeroCause = "negative-zero"

// selectReplays makes one task of each case.
func (p *Plan) selectReplays(sources []*Source) error {
	o := p.Options
	if o.Shard.Count != 0 {
		return errors.New("--replay cannot be combined with --shard")
	}
	homes := make([]*Source, len(o.Replay))
	var used []*Source
	for i, c := range o.Replay {
		homes[i] = homeOf(c, sources)
		if homes[i] != nil && !slices.Contains(used, homes[i]) {
			used = append(used, homes[i])
		}
	}
	if len(used) == 0 && len(sources) == 1 && len(o.Paths) > 0 {
		homes[0], used = sources[0], sources // the hashes will say why it is not the one
	}
	if len(used) > 1 && o.Flags.Runtime != "" {
		return errors.New("--runtime needs one source, and the findings to replay are in several: name one")
	}
	p.audit(used)
	for i, c := range o.Replay {
		switch {
		case homes[i] != nil:
			p.Tasks = append(p.Tasks, p.replayTask(homes[i], c))
		case len(o.Paths) == 0 || len(used) == 0: // paths may pick some findings of a report
			p.Tasks = append(p.Tasks, p.placeholder(&Source{Path: c.Source, Name: report.Relative(".", c.Source)}, c.Target, &report.Obstacle{
				ReasonCode: report.ReplayRefused,
				Reason:     fmt.Sprintf("Case %s is of %s, which is not in the harness.", c.ID, c.Source),
				NextStep:   "Name its harness with --harness, or replay it without one: `" + Command([]string{"xcheck", "--replay", c.ID}) + "`.",
			}))
		}
	}
	return nil
}

// homeOf finds a case's source by its path, or else by its hash, as after a move.
func homeOf(c casefile.Case, sources []*Source) *Source {
	path := physical(c.Source)
	for _, s := range sources {
		if physical(s.Path) == path {
			return s
		}
	}
	for _, s := range sources {
		if s.target(c.Target) != nil && slices.Contains(s.Manifest.Inputs, manifest.File{Path: s.Manifest.Source, SHA256: c.SourceSHA256}) {
			return s
		}
	}
	return nil
}

func (p *Plan) replayTask(s *Source, c casefile.Case) *Task {
	_, err := os.Stat(c.Runtime)
	if err != nil && c.Deployed() {
		beside, err := filepath.Rel(filepath.Dir(c.Source), c.Runtime)
		if err == nil {
			c.Runtime = filepath.Join(filepath.Dir(s.Path), beside)
		}
	}
	c = c.Moved(s.Path)
	c.Runtime = cmp.Or(p.Options.Flags.Runtime, c.Runtime)
	if err := c.Verify(); err != nil {
		return p.placeholder(s, c.Target, obstacleOf(err))
	}
	target := s.target(c.Target)
	if target == nil {
		return p.placeholder(s, c.Target, cmp.Or(s.Obstacle, &report.Obstacle{
			ReasonCode: report.ReplayRefused,
			Reason:     fmt.Sprintf("The harness has no target %s for case %s.", c.Target, c.ID),
			NextStep:   "Build its source again, without --only.",
		}))
	}

	options := p.Options.Config.For(s.Path, c.Target, p.Options.Flags)
	options.Runtime = c.Runtime
	if !target.Object.IsReducer() { // whose case does not name the exports
		options.Entries = nil
	}
	options.Checks = []report.Check{c.Category.Check()}
	t := p.newTask(s, *target, options)
	if t.runtimeTarget() != c.RuntimeTarget {
		t.export = strings.TrimSuffix(c.RuntimeTarget, "."+target.Method)
	}
	t.Job.Replay = &c.Case
	t.Job.Settings.SignedZero = t.Job.Settings.SignedZero || c.Cause == signedZeroCause
	return t
}

// replayCommand returns the command that runs a finding again, with the flags that its case lacks.
func (p *Plan) replayCommand(t *Task, id string) string {
	words := slices.Clone(p.Options.Rerun)
	if words == nil {
		words = append([]string{"xcheck", "run", Operand(t.Source.Name)}, p.harnessFlag()...)
	}
	words = append(words, "--replay", id)
	for _, function := range t.functions {
		if function.export != "" {
			words = append(words, "--entry", function.Target.Name+"="+function.export)
		}
	}
	if t.Job.Settings.Tolerance > 0 {
		words = append(words, "--tolerance", strconv.FormatInt(t.Job.Settings.Tolerance, 10))
	}
	if t.Job.Settings.SignedZero {
		words = append(words, "--signed-zero")
	}
	timeout := t.Job.Settings.Timeout
	if timeout != job.DefaultTimeout {
		words = append(words, "--timeout", strconv.FormatInt(timeout.Milliseconds(), 10))
	}
	return Command(words)
}

func (p *Plan) harnessFlag() []string {
	harness := cmp.Or(p.Options.DraftOf, p.Options.Harness)
	if filepath.Clean(harness) == stored.DefaultHarness {
		return nil
	}
	return []string{"--harness", Operand(harness)}
}

// Operand spells a path so that a command line cannot take it for a flag.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

var plainWord = regexp.MustCompile(`^[\w./:,+@-][\w./:,+@=-]*$`)

// Command joins words for a POSIX shell.
func Command(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
