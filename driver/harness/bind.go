package harness

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// bind joins a program, which knows its types and functions by name, to the numbers of a job.
// It returns the job's own number for each probe of the running model.
func bind(program *Program, j *job.Job) (probes map[int]int) {
	bindTypes(program, j.Types)
	for _, sibling := range j.Siblings {
		other := programIn(sibling.Target.Folder)
		bindTypes(&other, j.Types)
		program.Siblings = append(program.Siblings, other)
	}
	if j.AsksAcceptance {
		program.Target = acceptance(program.Target)
	}
	probes = map[int]int{}
	for i, branch := range j.Target.Branches {
		if branch.Arm > 0 {
			j.Target.Branches[i].Probe = rt.ProbesOf(runningSource, branch.Function, 0) + branch.Arm
		}
		probes[j.Target.Branches[i].Probe] = branch.Probe
	}
	return probes
}

func bindTypes(program *Program, types value.Table) {
	if program.Converters != nil {
		program.Bindings = map[int]Binding{}
	}
	for id, t := range types {
		converter, ok := program.Converters[t.Model]
		if ok {
			program.Bindings[id] = converter
		}
	}
}

// acceptance returns a function that accepts any input, and says whether another one would.
func acceptance(f Function) Function {
	return Function{Name: f.Name, Call: func(args []any) any {
		return !slices.ContainsFunc(f.Requires, func(holds func([]any) bool) bool { return !holds(args) })
	}}
}

// renumber translates the probes that a lane reached, and drops those that are not the job's.
func renumber(reached []int, probes map[int]int) (own []int) {
	for _, probe := range reached {
		number, ok := probes[probe]
		if ok {
			own = append(own, number)
		}
	}
	return own
}
