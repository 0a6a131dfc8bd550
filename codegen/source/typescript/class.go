package typescript

// Class is a class at the top level of a source. Only File.ReadTypes sets the fields after Bound.
type Class struct {
	Line   int    // 0 for a class of another file
	Export string // as a Function has them
	Bound  bool

	Constructors []Signature // the public ones, without their results
	Properties   []Property  // the public fields and getters
	// FieldsUsed lists, by method, the fields that it may read or write, private ones included.
	FieldsUsed map[string][]string
	// Initial holds the fields whose values after construction are plain. It is nil unless the
	// constructor does nothing but assign to fields.
	Initial map[string]Initial
}

// Initial is a value that a constructor gives a field. One of its fields is set.
type Initial struct {
	Param   int    // from 1
	Literal any    // a string, float64 or bool
	Empty   string // "array", "map", "set" or "absent"
}

func (c Class) link(types table) {
	for i := range c.Constructors {
		c.Constructors[i].link(types)
	}
	for i, property := range c.Properties {
		c.Properties[i].Type = types.resolve(property.Type)
	}
}
