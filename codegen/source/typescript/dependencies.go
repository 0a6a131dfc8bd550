package typescript

import "xcheck/driver/data/manifest"

// Dependencies are what some functions and types depend on that their source's imports of project files do not show.
type Dependencies struct {
	// Installed lists the files of installed packages that declare something which they mention.
	Installed []InstalledFile
	// Scope is that of the source's tsconfig, with an absolute root. It is nil without one.
	Scope *manifest.Scope
	// HasUnresolved is set if they mention a type that the checker cannot find.
	HasUnresolved bool
}

// InstalledFile is a file of a package, as the source's imports find it, or else under its real path.
type InstalledFile struct {
	Dir  string // the folder that holds node_modules
	Path string // from there, starting with node_modules/; or yarn.lock, under Yarn's Plug'n'Play
}
