package stored

// In memory a type is its position in a table, which any new type may shift. A manifest names a datatype
// instead: by its Dafny name and a hash of its structure. It writes any other type out where it is used,
// so that two branches which each use a new one do not both add to the table. Format 2 names them all.

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/value"
)

// eachType visits the mentions of types in the JSON of a Go type.
func (n *node) eachType(of reflect.Type, visit func(mention *node)) {
	n.walk(of, "", func(n *node, t reflect.Type, _ string) {
		if t == reflect.TypeFor[value.ID]() {
			visit(n)
		}
	})
}

// typeNames returns the name of each type. Those that are alike in every part have the same one.
func typeNames(table value.Table) []string {
	names := make([]string, len(table))
	for id := range table {
		// The types that it reaches are numbered as they are met, which is the same in any table.
		reached := []int{id}
		var structure strings.Builder
		for i := 0; i < len(reached); i++ {
			tree := treeOf(table[reached[i]])
			tree.eachType(reflect.TypeFor[value.Type](), func(mention *node) {
				position, _ := strconv.Atoi(mention.text)
				if !slices.Contains(reached, position) {
					reached = append(reached, position)
				}
				mention.text = strconv.Itoa(slices.Index(reached, position))
			})
			tree.write(&structure)
		}
		names[id] = fmt.Sprintf("%s ~%.8s", table[id].Model, shortHash(structure.String()))
	}
	return names
}

// withTypeNames encodes a value, with names in place of the positions of types.
func withTypeNames(v any, table value.Table, names []string) *node {
	tree := treeOf(v)
	tree.eachType(reflect.TypeOf(v), func(mention *node) {
		switch id, _ := strconv.Atoi(mention.text); {
		case id == 0: // no type, as in a target that cannot be checked
		case table[id].Kind == value.Data:
			mention.text = compact(names[id])
		default:
			*mention = *withTypeNames(table[id], table, names)
		}
	})
	return tree
}

// numberTypes puts every type of a manifest under "types", and positions in place of the mentions. It
// returns the keys in that order. Position 0 is kept for a type that JSON may leave out.
func numberTypes(tree *node) (keys []string, err error) {
	defined := tree.member("types")
	if defined == nil {
		defined = &node{text: "{"}
		tree.keys, tree.items = append(tree.keys, "types"), append(tree.items, defined)
	}
	keys = append([]string{""}, slices.Sorted(slices.Values(defined.keys))...)
	written := &node{}
	var number func(mention *node)
	number = func(mention *node) {
		key := mention.asString()
		if mention.text == "{" {
			mention.eachType(reflect.TypeFor[value.Type](), number)
			if key = mention.String(); !slices.Contains(keys, key) {
				keys, written.keys, written.items = append(keys, key), append(written.keys, key), append(written.items, new(*mention))
			}
		}
		position := slices.Index(keys, key)
		if position < 0 || position == 0 && mention.text != "0" {
			err = fmt.Errorf("it does not define the type %s", mention.text)
		}
		*mention = node{text: strconv.Itoa(position)}
	}
	tree.eachType(reflect.TypeFor[document](), number)
	defined.keys, defined.items = append(defined.keys, written.keys...), append(defined.items, written.items...)
	return keys, err
}
