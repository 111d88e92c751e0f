package jsonl

import (
	"iter"

	"github.com/tidwall/gjson"
)

// Value is a JSON value that has been checked, with the places of the values in it, and that has not
// been decoded yet. The zero Value stands for one that is not there.
type Value struct {
	doc *document
	at  int
}

// Index returns the Value of a result. Of a broken object or array it keeps what precedes the fault.
func Index(r gjson.Result) Value {
	if r.Raw == "" || r.Type == gjson.String && closingQuote(r.Raw, 1) != len(r.Raw)-1 {
		return Value{}
	}
	d := &document{text: r.Raw, nodes: make([]node, 1, 8)}
	if r.IsObject() || r.IsArray() {
		d.walk(0, 0)
	}
	d.nodes[0] = node{end: int32(len(r.Raw)), inside: int32(len(d.nodes) - 1)}
	return Value{doc: d}
}

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	n := &v.doc.nodes[v.at]
	return v.doc.text[n.start:n.end]
}

func (v Value) startsWith(c byte) bool {
	return v.doc != nil && v.doc.text[v.doc.nodes[v.at].start] == c
}

// Exists reports whether the value is there.
func (v Value) Exists() bool { return v.doc != nil }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.startsWith('"') }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.startsWith('[') }

// Text returns the value if it is a string.
func (v Value) Text() string {
	if raw := v.Raw(); raw != "" && raw[0] == '"' {
		return unquote(raw)
	}
	return ""
}

// Result decodes the value.
func (v Value) Result() gjson.Result {
	switch raw := v.Raw(); {
	case raw == "":
		return gjson.Result{}
	case raw[0] == '"':
		return gjson.Result{Type: gjson.String, Raw: raw, Str: unquote(raw)}
	case raw[0] == '{', raw[0] == '[':
		return gjson.Result{Type: gjson.JSON, Raw: raw}
	default:
		return gjson.Parse(raw)
	}
}

// inside returns the nodes of the values within one that starts with an opening bracket or brace.
func (v Value) inside(opening byte) (d *document, first, end int) {
	if !v.startsWith(opening) {
		return nil, 0, 0
	}
	if n := &v.doc.nodes[v.at]; n.inside == 0 && n.end-n.start > int32(len("{}")) {
		v = Index(v.Result())
	}
	return v.doc, v.at + 1, v.at + 1 + int(v.doc.nodes[v.at].inside)
}

// Members yields each member of an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for d, at, end := v.inside('{'); at < end; {
			n := &d.nodes[at]
			if !yield(d.text[n.key:n.keyEnd], Value{d, at}) {
				return
			}
			at += 1 + int(n.inside)
		}
	}
}

// Elements yields each element of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for d, at, end := v.inside('['); at < end && yield(Value{d, at}); {
			at += 1 + int(d.nodes[at].inside)
		}
	}
}

// Member returns the last value that an object has for a key.
func (v Value) Member(key string) (found Value) {
	for name, member := range v.Members() {
		if len(name) == len(key) && (key == "" || name[0] == key[0]) && name == key {
			found = member
		}
	}
	return found
}

// Get decodes the value of a key, and returns the zero Result if there is none.
func (v Value) Get(key string) gjson.Result { return v.Member(key).Result() }

// Object is the Value of a whole line, or of a hook's input.
type Object struct{ Value }

// Scan makes o the object at the start of s and returns its size, or 0 if there is no whole, valid object.
func (o *Object) Scan(s string) int {
	d := new(document)
	size := d.scan(s)
	if *o = (Object{}); size > 0 {
		o.doc = d
	}
	return size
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
