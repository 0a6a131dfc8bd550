package campaign

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
)

// saved tries the corpus first. A case that no longer fits the signature or the domain is passed over.
func (c *Campaign) saved() error {
	if c.subject.Lane != 0 {
		return nil
	}
	for _, stored := range c.subject.Job.Saved {
		calls, err := c.subject.Read(stored)
		if err != nil || stored.Category.Check() != c.config.Check.Name || !inDomain(c.subject, calls.Last()) {
			continue
		}
		for i, step := range calls {
			if step.IsCompany() {
				c.stream.AddCompany(step)
				continue
			}
			call, ok := c.config.Check.Prepare(step.Args, model.MaxFuel)
			if i == len(calls)-1 && call.Role != execute.Outside {
				call.Role = execute.Saved
			}
			if ok && !call.Harmless {
				err = c.submit(&call)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func inDomain(s *subject.Subject, args []value.Value) bool {
	isSafe := s.Job.Settings.SafeDomain
	if s.IsOutside(args) {
		return !isSafe && s.Job.ContractAsked()
	}
	return !s.Space.Conform(value.CloneAll(args), space.Precision(!isSafe))
}
