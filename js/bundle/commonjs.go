package bundle

import "fmt"

// handOver returns what a bundle has in place of a CommonJS file, which is a call of Node's loader. That
// keeps the file sloppy, and gives it a true require and module.
func (b *bundler) handOver(path, text string) string {
	call := fmt.Sprintf("load(%s, %s)", quote(path), quote(findAbove(b.entry(), ".pnp.cjs")))
	if path == b.entry() && (b.asked.Expose || b.asked.Edits[path] != nil) {
		expose := "undefined"
		if b.asked.Expose {
			expose, text = "__xcheckExpose", text+exposures(b.asked.Bindings, "module.__xcheckExpose")
		}
		call = fmt.Sprintf("loadAs(%s, %s, %s, %s)", quote(path), quote(findAbove(path, ".pnp.cjs")), quote(text), expose)
	}
	return fmt.Sprintf("module.exports = require(%q).%s;", runtimeNamespace+":commonjs.mjs", call)
}
