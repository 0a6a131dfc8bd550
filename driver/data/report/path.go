package report

import "path/filepath"

// Relative returns the way from dir to a file, with forward slashes. It is the same however the
// two are spelled: relative or absolute, or through linked directories.
func Relative(dir, file string) string {
	file = filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
	relative, err := filepath.Rel(resolved(dir), file)
	if err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// MakeAbsolute changes the paths of a Provenance, which may be nil.
func (p *Provenance) MakeAbsolute() {
	if p == nil {
		return
	}
	for _, path := range []*string{&p.Source, &p.Artifact, &p.Runtime} {
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(resolved("."), *path)
		}
	}
}

// resolved follows links as far as the directory exists.
func resolved(dir string) string {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		dir = absolute
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		return filepath.Join(resolved(parent), filepath.Base(dir))
	}
	return dir
}
