package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"

	"sessionhealth/internal/plumbing/textfile"
)

// Syntax says how much a file may depart from JSON.
type Syntax bool

// A host reads only Strict files. Our own are Lenient.
const (
	Strict  Syntax = false
	Lenient Syntax = true
)

// Document is a file that holds one JSON object. A missing or blank file holds an empty one.
type Document struct {
	root     hujson.Value
	text     []byte
	encoding textfile.Encoding
	// asTyped is set if root holds quotes, words or comments that are not JSON's. They are kept
	// so that an edit leaves them alone, and are made regular each time they are read.
	asTyped bool
}

// Error is a file that cannot be read or parsed.
type Error struct {
	Path string
	// Line is 0 if the fault is not in one place.
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
}

// New returns a document that holds an empty object.
func New() *Document {
	d, _, _ := parse(nil, Strict)
	return d
}

// Load reads a file of at most limit bytes. Its error is an *Error.
func Load(path string, limit int64, syntax Syntax) (*Document, error) {
	text, encoding, err := textfile.Read(path, limit)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) && !textfile.Missing(err) {
		return nil, &Error{Path: path, Cause: pathErr.Err.Error()}
	}
	return parseText(path, text, encoding, syntax)
}

// Parse is Load for a file that has been read already.
func Parse(path string, data []byte, syntax Syntax) (*Document, error) {
	text, encoding := textfile.Decode(data)
	return parseText(path, text, encoding, syntax)
}

func parseText(path string, text []byte, encoding textfile.Encoding, syntax Syntax) (*Document, error) {
	d, line, err := parse(text, syntax)
	if err != nil {
		return nil, &Error{path, line, err.Error()}
	}
	d.encoding = encoding
	return d, nil
}

func parse(text []byte, syntax Syntax) (d *Document, line int, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	var typed spelling
	if syntax == Lenient {
		if text, typed, err = regularise(string(text)); err != nil {
			return nil, 0, err
		}
	} else if bad := (*json.SyntaxError)(nil); errors.As(json.Unmarshal(text, new(json.RawMessage)), &bad) {
		return nil, 1 + bytes.Count(text[:bad.Offset], []byte("\n")), fmt.Errorf("not valid JSON: %w", bad)
	}
	root, err := hujson.Parse(text)
	if err != nil {
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		return nil, line, errors.New("not valid JSON: " + cause)
	}
	if root.Value.Kind() != '{' {
		return nil, 1, errors.New("holds no JSON object")
	}
	d = &Document{root: root, text: text, asTyped: len(typed.shifts) > 0}
	if d.asTyped {
		typed.restore(&d.root)
	}
	return d, 0, nil
}

// Bytes returns the file's content, in the encoding that it had.
func (d *Document) Bytes() []byte { return d.encoding.Encode(d.root.Pack()) }

// Root returns the file's object.
func (d *Document) Root() Node { return Node{d, &d.root, 0} }

// Node is a value in a Document. The zero Node is a value that is not there, and its
// readers return zero values.
type Node struct {
	doc   *Document
	value *hujson.Value
	depth int
}

// Member is a key of an object, with its value.
type Member struct {
	Key string
	Node
}

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.value != nil }

func (n Node) kind() hujson.Kind {
	if n.value == nil {
		return 0
	}
	if literal, ok := n.value.Value.(hujson.Literal); ok {
		return n.doc.regular(literal).Kind()
	}
	return n.value.Value.Kind()
}

func (d *Document) regular(literal hujson.ValueTrimmed) hujson.Literal {
	if !d.asTyped {
		return literal.(hujson.Literal)
	}
	token, _ := nextToken(string(literal.(hujson.Literal)))
	return hujson.Literal(token)
}

// IsObject reports whether the value is an object.
func (n Node) IsObject() bool { return n.kind() == '{' }

// IsArray reports whether the value is an array.
func (n Node) IsArray() bool { return n.kind() == '[' }

// IsString reports whether the value is a string.
func (n Node) IsString() bool { return n.kind() == '"' }

// IsNull reports whether the value is null.
func (n Node) IsNull() bool { return n.kind() == 'n' }

// Line returns the line on which the value started when the file was read.
func (n Node) Line() int {
	return 1 + bytes.Count(n.doc.text[:min(n.value.StartOffset, len(n.doc.text))], []byte("\n"))
}

// Text returns a string's content, or any other value as JSON on one line.
func (n Node) Text() string {
	if n.value == nil {
		return ""
	}
	if literal, ok := n.value.Value.(hujson.Literal); ok {
		return n.doc.regular(literal).String()
	}
	compact := n.value.Clone()
	compact.Minimize()
	if n.doc.asTyped {
		for v := range compact.All() {
			if literal, ok := v.Value.(hujson.Literal); ok {
				v.Value = n.doc.regular(literal)
			}
		}
	}
	return compact.String()
}

// Members returns an object's members in order.
func (n Node) Members() (members []Member) {
	if n.IsObject() {
		list := n.value.Value.(*hujson.Object).Members
		for i := range list {
			members = append(members, Member{n.doc.regular(list[i].Name.Value).String(), Node{n.doc, &list[i].Value, n.depth + 1}})
		}
	}
	return members
}

// Elements returns an array's elements.
func (n Node) Elements() (elements []Node) {
	if n.IsArray() {
		list := n.value.Value.(*hujson.Array).Elements
		for i := range list {
			elements = append(elements, Node{n.doc, &list[i], n.depth + 1})
		}
	}
	return elements
}

// Get follows keys through nested objects. Of two equal keys the last counts.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		var next Node
		for _, m := range n.Members() {
			if m.Key == key {
				next = m.Node
			}
		}
		n = next
	}
	return n
}
