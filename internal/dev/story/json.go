package story

import (
	"bytes"
	"encoding/json"
)

// object is a JSON object whose keys keep their order: key, value, key, value.
type object []any

func marshal(v any) []byte {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	var write func(v any)
	write = func(v any) {
		switch v := v.(type) {
		case object:
			buf.WriteByte('{')
			for i := 0; i < len(v); i += 2 {
				if i > 0 {
					buf.WriteByte(',')
				}
				write(v[i])
				buf.WriteByte(':')
				write(v[i+1])
			}
			buf.WriteByte('}')
		case []object:
			buf.WriteByte('[')
			for i, element := range v {
				if i > 0 {
					buf.WriteByte(',')
				}
				write(element)
			}
			buf.WriteByte(']')
		default:
			if err := encoder.Encode(v); err != nil {
				panic(err) // a story holds only what JSON can
			}
			buf.Truncate(buf.Len() - len("\n"))
		}
	}
	write(v)
	return buf.Bytes()
}
