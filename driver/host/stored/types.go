package stored

// In memory a type is its position in a table, which any new type may shift. A manifest names it
// instead: by its Dafny name and a hash of its structure.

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
func withTypeNames(v any, names []string) *node {
	tree := treeOf(v)
	tree.eachType(reflect.TypeOf(v), func(mention *node) {
		if id, _ := strconv.Atoi(mention.text); id != 0 { // 0 is no type, as in a target that cannot be checked
			mention.text = compact(names[id])
		}
	})
	return tree
}

// numberTypes replaces the names in a manifest by positions, and returns the names in that order.
// Position 0 is kept for a type that JSON may leave out.
func numberTypes(tree *node) (names []string, err error) {
	names = []string{""}
	if defined := tree.member("types"); defined != nil {
		names = append(names, slices.Sorted(slices.Values(defined.keys))...)
	}
	tree.eachType(reflect.TypeFor[document](), func(mention *node) {
		position, isDefined := slices.BinarySearch(names, mention.asString())
		if !isDefined || position == 0 && mention.text != "0" {
			err = fmt.Errorf("it does not define the type %s", mention.text)
		}
		mention.text = strconv.Itoa(position)
	})
	return names, err
}
