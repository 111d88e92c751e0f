package jsonl

import (
	"iter"

	"github.com/tidwall/gjson"
)

// Value is a JSON value that has been checked, with the places of the values in it, and that has not
// been decoded yet. The zero Value stands for one that is not there.
type Value struct {
	text string
	// nodes starts with its own.
	nodes []node
}

// Index returns the Value of a result. Of a broken object or array it keeps what precedes the fault.
func Index(r gjson.Result) Value {
	if r.Raw == "" {
		return Value{}
	}
	sc := scanner{r.Raw, append(make([]node, 0, 8), node{end: int32(len(r.Raw))})}
	if r.IsObject() || r.IsArray() {
		sc.walk(0, 0)
	} else if r.Type == gjson.String && closingQuote(r.Raw, 1) != len(r.Raw)-1 {
		return Value{}
	}
	sc.nodes[0].inside = int32(len(sc.nodes) - 1)
	return Value(sc)
}

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if len(v.nodes) == 0 {
		return ""
	}
	return v.text[v.nodes[0].start:v.nodes[0].end]
}

func (v Value) startsWith(c byte) bool { return len(v.nodes) > 0 && v.text[v.nodes[0].start] == c }

// Exists reports whether the value is there.
func (v Value) Exists() bool { return len(v.nodes) > 0 }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.startsWith('"') }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.startsWith('[') }

// Text returns the value if it is a string.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	return unquote(v.Raw())
}

// Result decodes the value.
func (v Value) Result() gjson.Result {
	switch {
	case v.IsString():
		return gjson.Result{Type: gjson.String, Raw: v.Raw(), Str: v.Text()}
	case v.IsObject(), v.IsArray():
		return gjson.Result{Type: gjson.JSON, Raw: v.Raw()}
	}
	return gjson.Parse(v.Raw())
}

// inside returns the values within one that starts with an opening bracket or brace.
func (v Value) inside(opening byte) Value {
	switch {
	case !v.startsWith(opening):
		return Value{}
	case v.nodes[0].inside == 0 && len(v.Raw()) > len("{}"):
		v = Index(v.Result())
	}
	return Value{v.text, v.nodes[1 : 1+v.nodes[0].inside]}
}

// Members yields each member of an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for m := v.inside('{'); len(m.nodes) > 0 && yield(m.text[m.nodes[0].key:m.nodes[0].keyEnd], m); {
			m.nodes = m.nodes[1+m.nodes[0].inside:]
		}
	}
}

// Elements yields each element of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for e := v.inside('['); len(e.nodes) > 0 && yield(e); {
			e.nodes = e.nodes[1+e.nodes[0].inside:]
		}
	}
}

// Member returns the last value that an object has for a key.
func (v Value) Member(key string) (found Value) {
	m := v.inside('{')
	for i := 0; i < len(m.nodes); i += 1 + int(m.nodes[i].inside) {
		if n := &m.nodes[i]; int(n.keyEnd-n.key) == len(key) && m.text[n.key:n.keyEnd] == key {
			found = Value{m.text, m.nodes[i:]}
		}
	}
	return found
}

// Get decodes the value of a key, and returns the zero Result if there is none.
func (v Value) Get(key string) gjson.Result { return v.Member(key).Result() }

// Object is the Value of a whole line, or of a hook's input.
type Object struct{ Value }

// Scan replaces o with the object at the start of s and returns its size, or 0 if there is no
// whole, valid object. The Values that o gave out before are then no longer good.
func (o *Object) Scan(s string) int {
	sc := scanner{s, append(o.nodes[:0], node{})}
	end := 0
	if s != "" && s[0] == '{' {
		end = sc.walk(0, 0)
	}
	if end <= 0 {
		o.Value = Value{nodes: sc.nodes[:0]}
		return 0
	}
	sc.nodes[0] = node{end: int32(end), inside: int32(len(sc.nodes) - 1)}
	o.Value = Value(sc)
	return end
}

// Members decodes each member of an object, in one walk.
func Members(object gjson.Result, visit func(key string, v gjson.Result)) {
	if object.IsObject() {
		for key, v := range Index(object).Members() {
			visit(key, v.Result())
		}
	}
}

// Elements decodes each element of an array.
func Elements(array gjson.Result, visit func(v gjson.Result)) {
	if array.IsArray() {
		for v := range Index(array).Elements() {
			visit(v.Result())
		}
	}
}
