package jsvalue

import (
	"regexp"
	"slices"
	"strings"
)

var (
	bindingName = regexp.MustCompile(`^[\pL\p{Nl}_$][\pL\p{Nl}\p{Nd}\p{Mn}\p{Mc}_$]*$`)
	reserved    = strings.Fields(`arguments await break case catch class const continue debugger default delete do else
		enum eval export exports extends false finally for function if implements import in instanceof interface let
		module new null package private protected public require return static super switch this throw true try typeof
		var void while with yield`)
)

// CanBind reports whether both an ES module and a CommonJS one can declare a variable of this name.
func CanBind(name string) bool {
	return bindingName.MatchString(name) && !slices.Contains(reserved, name)
}
