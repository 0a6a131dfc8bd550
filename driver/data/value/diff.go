package value

import "github.com/google/go-cmp/cmp"

// Difference is the first and deepest place where two values differ. Where lengths, elements of a
// set or keys of a map differ, that place is the collection itself.
type Difference struct {
	Path           string
	Type           ID
	Model, Runtime Value
}

// Diff returns where runtime differs from model, or nil if they agree under the rules.
// Paths are those of Walk over model, and start with root.
func (t Table) Diff(id ID, model, runtime Value, rules Rules, root string) *Difference {
	e := equality{t, rules}
	switch {
	case e.same(id, &model, &runtime):
		return nil
	case !e.sameOutline(id, &model, &runtime):
		return &Difference{Path: root, Type: id, Model: model, Runtime: runtime}
	}
	return e.findInside(id, model, runtime, root)
}

func (e equality) findInside(id ID, model, runtime Value, root string) *Difference {
	finder := &differenceFinder{equality: e}
	cmp.Equal(place{id, root, &model, &model, &runtime}, place{id, root, &runtime, &model, &runtime},
		cmp.FilterValues(finder.opens, cmp.Transformer("parts", e.parts)),
		cmp.FilterValues(func(a, b place) bool { return !finder.opens(a, b) }, cmp.Comparer(finder.agree)),
		cmp.Reporter(finder))
	return finder.first
}

// sameOutline reports whether the parts of a and b can be paired.
func (e equality) sameOutline(id ID, a, b *Value) bool {
	kind := e.Table[id].Kind
	if !e.hasParts(id, a) || len(a.Items) != len(b.Items) || kind == Set || kind == Function {
		return false
	}
	for i := 0; kind == Map && i < len(a.Items); i += 2 {
		if !e.sameItem(id, a, i, b, i) && (e.position(id, b, a, i) < 0 || e.position(id, a, b, i) < 0) {
			return false
		}
	}
	return kind != Data || a.Tag == b.Tag
}

// place is what one side holds at a path, which is either the model's value there or the runtime's.
type place struct {
	id                   ID
	path                 string
	held, model, runtime *Value
}

// parts opens a place, and leaves out all but the first part that differs, since go-cmp takes
// microseconds for each. It returns a map because go-cmp would realign slices to shorten its diff.
func (e equality) parts(p place) map[int]place {
	parts := map[int]place{}
	isMap := e.Table[p.id].Kind == Map
	for i := range p.model.Items {
		at := i
		if isMap && i%2 == 0 {
			continue
		}
		if isMap && !e.sameItem(p.id, p.runtime, i-1, p.model, i-1) {
			at = e.position(p.id, p.runtime, p.model, i-1) + 1
		}
		if e.sameItem(p.id, p.model, i, p.runtime, at) {
			continue
		}
		model, runtime := &p.model.Items[i], &p.runtime.Items[at]
		part := place{e.Child(p.id, *p.model, i), p.path + e.step(p.id, p.model, i), runtime, model, runtime}
		if p.held == p.model {
			part.held = model
		}
		parts[i] = part
		break
	}
	return parts
}

// differenceFinder steers go-cmp towards the first difference, and keeps it.
type differenceFinder struct {
	equality
	steps cmp.Path
	first *Difference
}

func (f *differenceFinder) agree(a, b place) bool { return f.same(a.id, a.held, b.held) }

func (f *differenceFinder) opens(a, b place) bool {
	return f.first == nil && !f.agree(a, b) && f.sameOutline(a.id, a.held, b.held)
}

func (f *differenceFinder) PushStep(step cmp.PathStep) { f.steps = append(f.steps, step) }

func (f *differenceFinder) PopStep() { f.steps = f.steps[:len(f.steps)-1] }

func (f *differenceFinder) Report(result cmp.Result) {
	if result.Equal() || f.first != nil {
		return
	}
	_, runtimeSide := f.steps.Last().Values()
	at := runtimeSide.Interface().(place)
	f.first = &Difference{Path: at.path, Type: at.id, Model: *at.model, Runtime: *at.runtime}
}
