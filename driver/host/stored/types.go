package stored

// In memory a type is its position in a table, which any new type may shift. A manifest names it
// instead: by its Dafny name and a hash of its structure.

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// typeMember matches the members of a manifest's JSON that hold one type or a list of them.
var typeMember = regexp.MustCompile(`("(?:` + strings.Join(typeKeys(reflect.TypeFor[manifest.Manifest](), map[reflect.Type]bool{}), "|") + `)":)` +
	`(\d+|\[[\d,]+\]|` + typeName + `|\[` + typeName + `(?:,` + typeName + `)*\])`)

const typeName = `"(?:[^"\\]|\\.)* ~[0-9a-f]{8}"`

var (
	typeNumber = regexp.MustCompile(`\d+`)
	quotedName = regexp.MustCompile(typeName)
)

// typeKeys lists the JSON keys under which a Go type, at any depth, holds a value.ID.
func typeKeys(t reflect.Type, seen map[reflect.Type]bool) (keys []string) {
	element := func(t reflect.Type) reflect.Type {
		for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer || t.Kind() == reflect.Map {
			t = t.Elem()
		}
		return t
	}
	t = element(t)
	if t.Kind() != reflect.Struct || seen[t] {
		return nil
	}
	seen[t] = true
	for field := range t.Fields() {
		if element(field.Type) == reflect.TypeFor[value.ID]() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(keys, key)
		}
		keys = append(keys, typeKeys(field.Type, seen)...)
	}
	return keys
}

// replaceTypes replaces each mention of a type in compact JSON.
func replaceTypes(document string, mention *regexp.Regexp, replace func(string) string) string {
	return replaceAll(typeMember, document, func(match []string) string { return match[1] + mention.ReplaceAllStringFunc(match[2], replace) })
}

// typeNames returns the name of each type. Those that are alike in every part have the same one.
func typeNames(table value.Table) []string {
	names := make([]string, len(table))
	for id := range table {
		// The types that it reaches are numbered as they are met, which is the same in any table.
		reached := []string{strconv.Itoa(id)}
		var structure strings.Builder
		for i := 0; i < len(reached); i++ {
			position, _ := strconv.Atoi(reached[i])
			structure.WriteString(replaceTypes(compact(table[position]), typeNumber, func(number string) string {
				if !slices.Contains(reached, number) {
					reached = append(reached, number)
				}
				return strconv.Itoa(slices.Index(reached, number))
			}))
		}
		names[id] = fmt.Sprintf("%s ~%.8s", table[id].Model, shortHash(structure.String()))
	}
	return names
}

// nameTypes replaces the positions in compact JSON by names.
func nameTypes(document string, names []string) string {
	return replaceTypes(document, typeNumber, func(number string) string {
		id, _ := strconv.Atoi(number)
		if id == 0 { // no type, as in a target that cannot be checked
			return number
		}
		return compact(names[id])
	})
}

// numberTypes replaces the names in compact JSON by positions, and returns the names in that order.
// Position 0 is kept for a type that JSON may leave out.
func numberTypes(document string) (numbered string, names []string, err error) {
	var head struct{ Types map[string]json.RawMessage }
	err = json.Unmarshal([]byte(document), &head)
	names = append([]string{""}, slices.Sorted(maps.Keys(head.Types))...)
	numbered = replaceTypes(document, quotedName, func(quoted string) string {
		var name string
		_ = json.Unmarshal([]byte(quoted), &name) // the pattern admits only strings
		if !slices.Contains(names, name) {
			err = fmt.Errorf("it does not define the type %s", quoted)
		}
		return strconv.Itoa(slices.Index(names, name))
	})
	return numbered, names, err
}
