package relate

import (
	"maps"
	"slices"

	"xcheck/codegen/proof/model"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// tour is a search for inputs that take each arm of the model. It runs no JavaScript, and so serves where
// that is beyond a proof.
type tour struct {
	taken map[model.Arm]bool // by some stop
	stops []tourStop
}

type tourStop struct {
	args []value.Value
	arms map[model.Arm]bool
}

// TakeBranches returns a few small inputs that together take as many of a model's arms as the solver can reach.
func (p *Prover) TakeBranches(name string) (inputs [][]value.Value) {
	f := p.functionNamed(name)
	if f == nil {
		return nil
	}
	if doubt := p.program.Doubt(f.Decl); doubt != nil && doubt.Misleads {
		return nil
	}
	t := &tour{taken: map[model.Arm]bool{}}
	for size := 1; size <= usualSize; size++ {
		u := &unrolling{
			prover: p, subject: subject{signature: p.signatureOf(f, limit{})},
			search: p.newSearch(symbolic.Bounds{Size: size, TextSize: size}),
		}
		if t.isOverAfter(u) {
			break
		}
	}
	// A later stop has gone further, and often takes all the arms of earlier ones.
	covered := map[model.Arm]bool{}
	for _, stop := range slices.Backward(t.stops) {
		if hasOther(stop.arms, covered) && len(inputs) < mostBranchInputs {
			inputs = append(inputs, stop.args)
			maps.Copy(covered, stop.arms)
		}
	}
	return inputs
}

// isOverAfter follows the paths within some bounds, and reports whether larger ones are not worth a search.
func (t *tour) isOverAfter(u *unrolling) bool {
	paths := 0
	for path := range u.search.Paths() {
		r := &run{unrolling: u, comparison: u.prover.newComparison(path, u.subject, modelRun{}, nil)}
		r.model.Arms = map[model.Arm]bool{}
		// An input that comes to something which is not understood has still taken its arms.
		stop := symbolic.Try(func() {
			r.runModel()
			if result, isBool := r.expected[0].(symbolic.Bool); isBool { // whose last test is no choice
				r.model.TakeArm(nil, result.Term)
			}
		})
		if (stop == nil || stop.Kind != symbolic.Excluded) && hasOther(r.model.Arms, t.taken) {
			if args, answer := r.witness(smt.True); answer == smt.Possible {
				t.stops = append(t.stops, tourStop{args, r.model.Arms})
				maps.Copy(t.taken, r.model.Arms)
			}
		}
		if paths++; t.isComplete() || u.prover.exhaustion(paths, mostTourPaths) != nil {
			return true
		}
	}
	return !u.search.Partial
}

// isComplete reports whether each choice that a stop has come to has gone every way.
func (t *tour) isComplete() bool {
	for arm := range t.taken {
		if arm.Number = (arm.Number + 1) % arm.Of; !t.taken[arm] {
			return false
		}
	}
	return len(t.taken) > 0
}

func hasOther(arms, known map[model.Arm]bool) bool {
	for arm := range arms {
		if !known[arm] {
			return true
		}
	}
	return false
}
