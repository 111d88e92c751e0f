package ask

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// Decode checks a model's answer against a schema, and fills value from it. Models often put a
// code fence, a sentence or their reasoning around the object, and write null for what they leave out.
func Decode[T any](schema string, answer []byte, value *T) error {
	var s jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &s); err != nil {
		return err
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		return err
	}
	if _, rest, thought := bytes.Cut(answer, []byte("</think>")); thought && !json.Valid(answer) {
		answer = rest
	}
	start := bytes.IndexByte(answer, '{')
	if start < 0 {
		return Nonsense("it holds no JSON object")
	}
	var object any
	err = json.NewDecoder(bytes.NewReader(answer[start:])).Decode(&object)
	if dropNulls(object); err == nil {
		err = resolved.Validate(object)
	}
	if err == nil {
		answer, _ = json.Marshal(object) // 70.0 becomes 70
		err = json.Unmarshal(answer, value)
	}
	if err != nil {
		return Nonsense(err.Error())
	}
	return nil
}

// Nonsense returns ErrNonsense with what is wrong with an answer.
func Nonsense(why string) error {
	return problem.New("%w: %s", ErrNonsense, untrusted.Line(why, 160)).WithHint("use a larger model, or have second_opinion.command print the JSON answer alone")
}

func dropNulls(value any) {
	switch v := value.(type) {
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, member any) bool { dropNulls(member); return member == nil })
	case []any:
		for _, element := range v {
			dropNulls(element)
		}
	}
}

// Strict returns a schema in the form that OpenAI's API demands: every member is required and no
// other is allowed, so one that was optional may be null.
func Strict(schema string) (string, error) {
	var s jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &s); err != nil {
		return "", err
	}
	tighten(&s)
	text, err := json.Marshal(&s)
	return string(text), err
}

func tighten(s *jsonschema.Schema) {
	if s.Items != nil {
		tighten(s.Items)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		member := s.Properties[name]
		if tighten(member); !slices.Contains(s.Required, name) {
			s.Required = append(s.Required, name)
			s.Properties[name] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{member, {Type: "null"}}}
		}
		s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
}
