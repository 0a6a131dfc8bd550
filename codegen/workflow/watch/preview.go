package watch

// While Dafny translates a source and Go links it, the prover looks at the functions that the save has touched.
// It takes for granted that Dafny will verify the model, so what it says is provisional.

import (
	"context"
	"slices"
	"strings"
	"sync"

	"xcheck/codegen/proof"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// mostOfAKind is how many equal functions a round tells of, and how many that may differ.
const mostOfAKind = 3

// versions holds, by the name of each function of a source, a hash of the JavaScript and the model that it reaches.
type versions map[string]string

func versionsOf(m *manifest.Manifest, shipped *schedule.Shipped) versions {
	all, graph := versions{}, manifest.GraphOf(m.Declarations)
	for _, t := range m.Targets {
		// A stale function has no version, so that regenerating its model touches it.
		if !t.Stale {
			parts := []string{shipped.Fingerprint(shipped.ExportOf(t))}
			for _, name := range t.Proofs {
				parts = append(parts, graph.Basis(name))
			}
			all[t.Name] = cache.Key(parts...)
		}
	}
	return all
}

// preview is the prover's early work in one round.
type preview struct {
	*watcher
	settings schedule.Options
	isFirst  bool          // the round follows no save
	memory   *proof.Memory // for the round's build
	cancel   context.CancelFunc
	working  sync.WaitGroup

	mutex sync.Mutex   // guards what follows, and the watcher's seen
	told  map[bool]int // by whether the function may differ
}

func (w *watcher) newPreview(settings schedule.Options) *preview {
	return &preview{watcher: w, settings: settings, isFirst: len(w.seen) == 0, memory: new(proof.Memory), told: map[bool]int{}}
}

// begin returns the function that takes each sketch until end is called. That is nil if there is nothing to tell.
func (v *preview) begin(round context.Context) func(generate.Sketch) {
	ctx, cancel := context.WithCancel(round)
	v.cancel = cancel
	if v.Foreseen == nil || v.isFirst {
		return nil
	}
	return func(sketch generate.Sketch) {
		v.working.Go(func() {
			path := stored.Resolve(v.draft, sketch.Manifest.Source)
			shipped := schedule.ShippedSource(v.draft, sketch.Manifest)
			if manifest.Changed(stored.Resolve(v.draft, "."), sketch.Manifest.Inputs) != nil {
				return // the JavaScript may be of a later save than the model
			}
			now := versionsOf(sketch.Manifest, shipped)
			v.prove(ctx, proof.Source{Path: path, Manifest: sketch.Manifest, Model: sketch.Model}, shipped, now)
			v.mutex.Lock()
			defer v.mutex.Unlock()
			if round.Err() == nil { // or the next round takes these functions up again
				v.seen[sketch.Manifest.Source] = now
			}
		})
	}
}

// end must come before the first verdict on the sketched sources, after which nothing provisional is said of them.
func (v *preview) end() {
	if v.cancel != nil {
		v.cancel()
	}
	v.working.Wait()
}

// noteStart remembers how the functions stand in the first round.
func (v *preview) noteStart(sources []*schedule.Source) {
	if v.Foreseen == nil || !v.isFirst {
		return
	}
	for _, s := range sources {
		if s.Manifest != nil {
			v.seen[s.Manifest.Source] = versionsOf(s.Manifest, schedule.ShippedSource(v.draft, s.Manifest))
		}
	}
}

func (v *preview) prove(ctx context.Context, source proof.Source, shipped *schedule.Shipped, now versions) {
	z3, err := toolchain.Z3(ctx)
	if err != nil {
		return // the build will say so
	}
	source.Verification, source.Memory = new(manifest.Verification), v.memory // with nothing unproved
	prover := proof.Open(ctx, z3, source)
	defer prover.Close()
	for _, t := range v.touched(source, now) {
		result := prover.Prove(proof.Request{Target: &t, Shipped: shipped, Export: shipped.ExportOf(t)})
		if ctx.Err() != nil {
			return
		}
		v.tell(source.Path, t, result.Answer)
	}
}

// touched returns the functions to prove. The one that reaches least is most likely the edited one, and comes first.
func (v *preview) touched(source proof.Source, now versions) []manifest.Target {
	v.mutex.Lock()
	before := v.seen[source.Manifest.Source]
	v.mutex.Unlock()
	targets := slices.DeleteFunc(slices.Clone(source.Manifest.Targets), func(t manifest.Target) bool {
		return t.Stale || now[t.Name] == before[t.Name] || !t.HasStoredAnswer() || !v.settings.ComparesSource(source.Path, t)
	})
	graph := manifest.GraphOf(source.Manifest.Declarations)
	slices.SortStableFunc(targets, func(a, b manifest.Target) int {
		return len(graph.Reach(a.Proofs...)) - len(graph.Reach(b.Proofs...))
	})
	return targets
}

// tell passes on a proof or a candidate for a difference, and nothing weaker.
func (v *preview) tell(path string, t manifest.Target, answer manifest.Answer) {
	news := render.Provisional{Target: t.Name, Location: report.Location{File: report.Relative(".", path), Line: t.Line}}
	at := slices.IndexFunc(answer.Inputs, func(input manifest.SolvedInput) bool { return input.Expects == manifest.Difference })
	switch {
	case answer.Equivalence.IsProof():
		news.Domain = strings.Join(append([]string{answer.Domain}, answer.Assumptions...), ", and if ")
	case at >= 0 && t.InputNames.Where == "": // the prover knows nothing of inputs-where
		news.MayDiffer = true
		for i, arg := range answer.Inputs[at].Args {
			news.Input = append(news.Input, render.Binding{Name: t.Params[i].Name, Value: arg})
		}
	default:
		return
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.told[news.MayDiffer]++; v.told[news.MayDiffer] <= mostOfAKind {
		v.Foreseen(news)
	}
}
