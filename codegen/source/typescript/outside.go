package typescript

import "xcheck/driver/host/stored"

// Outside is what some functions and types depend on that their source's imports of project files do not show.
type Outside struct {
	// Installed lists the files of installed packages that declare something which they mention.
	Installed []InstalledFile
	// Globals is nil unless they mention a global name that the project declares.
	Globals *stored.Globals
	// HasUnresolved is set if they mention a type that the checker cannot find.
	HasUnresolved bool
}

// InstalledFile is a file of a package, as the source's imports find it.
type InstalledFile struct {
	Dir  string // the folder, at or above the source, that holds node_modules
	Path string // from there, starting with node_modules/
}
