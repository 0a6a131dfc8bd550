package schedule

import (
	"cmp"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/config"
)

// stringMethods is the module of the externs that are manifest.Foreign.OfString.
const stringMethods = `export const toLowerCase = (text) => text.toLowerCase();
export const toUpperCase = (text) => text.toUpperCase();
`

// externsOf lists those of a source, under the exports that the options name.
func externsOf(s *Source, options config.Options) (externs []job.Extern) {
	for _, extern := range s.Manifest.Externs {
		extern.Export = cmp.Or(options.Entries[extern.Name], extern.Export)
		externs = append(externs, job.Extern{Foreign: extern})
	}
	return externs
}

// placeExterns says from which module each runs. That of the checked code has been chosen.
func (t *Task) placeExterns() (err error) {
	for i := range t.Job.Externs {
		extern := &t.Job.Externs[i]
		extern.Module = t.Job.Runtime.Module
		if extern.OfString && err == nil {
			extern.Module, err = storeBundle([]byte(stringMethods))
		}
	}
	return err
}

// trustsExports reports whether the model may call other code of the source than the target does.
func (t *Task) trustsExports() bool {
	return slices.ContainsFunc(t.Source.Manifest.Externs, func(e manifest.Foreign) bool { return !e.OfString })
}
