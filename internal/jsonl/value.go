package jsonl

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Member is one member of an object, with its value not yet decoded.
type Member struct {
	Key, Raw string
}

// Value decodes the member's value.
func (m Member) Value() gjson.Result { return Parse(m.Raw) }

// Text returns the member's value if that is a string.
func (m Member) Text() string { return Parse(m.Raw).Str }

// Object is a JSON object that has been checked, and split into its members.
type Object []Member

// Get returns the value of a key, or the zero Result.
func (o Object) Get(key string) gjson.Result {
	for _, m := range slices.Backward(o) {
		if m.Key == key {
			return m.Value()
		}
	}
	return gjson.Result{}
}

// Scan replaces o with the object at the start of s and returns its size, or 0 if there is no
// whole, valid object.
func (o *Object) Scan(s string) int {
	*o = (*o)[:0]
	if !strings.HasPrefix(s, "{") {
		return 0
	}
	return max(walk(s, 0, 0, func(key, raw string) { *o = append(*o, Member{key, raw}) }), 0)
}
