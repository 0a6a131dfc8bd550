package rt

// Externs runs the functions that the model leaves to JavaScript. The engine sets it.
var Externs func(name string, args []any) any

// Extern is the body of such a function.
func Extern[T any](result *T, name string, args ...any) { *result = Externs(name, args).(T) }
