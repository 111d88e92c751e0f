package mcpserver

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"sessionhealth/detect"
)

// schemaOf derives a schema from a type. An input refuses unknown keys, so that a misspelt
// one is not silently lost. An output allows them, so that a later release may add some.
func schemaOf[T any](input bool) (json.RawMessage, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[detect.Item](): {
			Type: "array", Description: "[tokens, label]", MinItems: new(2), MaxItems: new(2),
			Items: &jsonschema.Schema{Types: []string{"integer", "string"}},
		},
	}})
	if err != nil {
		return nil, err
	}
	tidy(schema, input)
	return json.Marshal(schema)
}

// tidy leaves null only to the outputs for which it means "unknown".
func tidy(s *jsonschema.Schema, input bool) {
	if s == nil {
		return
	}
	if len(s.Types) == 2 && s.Types[0] == "null" && (input || slices.Contains(s.Types, "array")) {
		s.Type, s.Types = s.Types[1], nil
	}
	if !input && s.Properties != nil {
		s.AdditionalProperties = nil
	}
	tidy(s.Items, input)
	for _, property := range s.Properties {
		tidy(property, input)
	}
}
