// Package reporttest checks what xcheck writes against the JSON Schemas that it publishes.
package reporttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"xcheck/internal/checkout"
)

// Validate checks a report, run or case file against the schema that its "schema" key names.
func Validate(data []byte) error {
	var head struct{ Schema string }
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	_, versioned, _ := strings.Cut(head.Schema, ".")
	kind, _, _ := strings.Cut(versioned, "/")
	schema, err := compile(kind)
	if err != nil {
		return fmt.Errorf("no schema for %q: %w", head.Schema, err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(document)
}

func compile(kind string) (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile(checkout.Path("docs/schemas/" + kind + ".schema.json"))
}
