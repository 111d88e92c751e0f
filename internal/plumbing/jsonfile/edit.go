package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"sessionhealth/internal/plumbing/textfile"
)

// hujson writes a comma after a last entry whose AfterExtra is not nil.
var trailingComma = hujson.Extra{}

// Set gives an object's key a value, which is marshalled as JSON. Nodes that were taken
// from inside the object before are no longer valid.
func (n Node) Set(key string, value any) {
	if old := n.Get(key); old.Exists() {
		old.value.Value = n.render(value, true).Value
		return
	}
	object := n.value.Value.(*hujson.Object)
	name := hujson.Value{Value: hujson.String(key)}
	var last *hujson.Value
	if len(object.Members) > 0 {
		last = &object.Members[len(object.Members)-1].Name
	}
	name.BeforeExtra = n.gapAfter(last, &object.AfterExtra)
	v := n.render(value, bytes.Contains(name.BeforeExtra, []byte("\n")))
	v.BeforeExtra = hujson.Extra(" ")
	if last != nil && object.Members[len(object.Members)-1].Value.AfterExtra != nil {
		v.AfterExtra = trailingComma
	}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: v})
}

// Rewrap replaces the head and the tail that a string has. What lies between them keeps its
// escapes as they were written, unless another program has written the head or the tail anew.
func (n Node) Rewrap(oldHead, oldTail, head, tail string) {
	escape := func(text string) []byte {
		quoted := Quote(text)
		return quoted[1 : len(quoted)-1]
	}
	literal := n.doc.regular(n.value.Value)
	middle, hasHead := bytes.CutPrefix(literal[1:len(literal)-1], escape(oldHead))
	middle, hasTail := bytes.CutSuffix(middle, escape(oldTail))
	if !hasHead || !hasTail {
		middle = escape(strings.TrimSuffix(strings.TrimPrefix(n.Text(), oldHead), oldTail))
	}
	n.value.Value = hujson.Literal(slices.Concat([]byte(`"`), escape(head), middle, escape(tail), []byte(`"`)))
}

// Quote returns text as a JSON string, with no more escapes than JSON needs.
func Quote(text string) json.RawMessage { return json.RawMessage(hujson.String(text)) }

// Append adds a value to the end of an array.
func (n Node) Append(value any) {
	array := n.value.Value.(*hujson.Array)
	var last *hujson.Value
	if len(array.Elements) > 0 {
		last = &array.Elements[len(array.Elements)-1]
	}
	gap := n.gapAfter(last, &array.AfterExtra)
	v := n.render(value, bytes.Contains(gap, []byte("\n")))
	v.BeforeExtra = gap
	if last != nil && last.AfterExtra != nil {
		v.AfterExtra = trailingComma
	}
	array.Elements = append(array.Elements, v)
}

// Delete removes a key from an object, if it is there.
func (n Node) Delete(key string) {
	if !n.Get(key).Exists() {
		return
	}
	object := n.value.Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool {
		return n.doc.regular(m.Name.Value).String() == key
	})
	closeUp(len(object.Members), &object.AfterExtra)
}

// DeleteElements removes the elements of an array for which doomed is true. Comments stay.
func (n Node) DeleteElements(doomed func(Node) bool) {
	elements := n.Elements()
	for i := len(elements) - 1; i >= 0; i-- {
		if doomed(elements[i]) {
			deleteElement(n.value.Value.(*hujson.Array), i)
		}
	}
}

func deleteElement(array *hujson.Array, i int) {
	gone, next := array.Elements[i], &array.AfterExtra
	isLast := i == len(array.Elements)-1
	if !isLast {
		next = &array.Elements[i+1].BeforeExtra
	} else if i > 0 { // the element before becomes the last, with a comma only if this one had it
		before := &array.Elements[i-1]
		gone.BeforeExtra = slices.Concat(before.AfterExtra, gone.BeforeExtra)
		before.AfterExtra = gone.AfterExtra[:0:0]
	}
	comments, gap := splitComments(slices.Concat(gone.BeforeExtra, gone.AfterExtra))
	nextComments, _ := splitComments(*next)
	switch {
	case len(comments) > 0 && len(nextComments) == 0 && bytes.Contains(*next, []byte("\n")):
		*next = slices.Concat(comments, *next)
	case len(comments) > 0:
		*next = slices.Concat(comments, gap, bytes.TrimLeft(*next, " "))
	case len(nextComments) == 0 && !isLast:
		*next = gone.BeforeExtra
	}
	array.Elements = slices.Delete(array.Elements, i, i+1)
	closeUp(len(array.Elements), &array.AfterExtra)
}

// splitComments splits what lies between two values at the end of its last comment.
func splitComments(extra hujson.Extra) (comments, gap hujson.Extra) {
	end := len(bytes.TrimRightFunc(extra, unicode.IsSpace))
	return extra[:end:end], extra[end:]
}

func closeUp(left int, closing *hujson.Extra) {
	if left == 0 && len(bytes.TrimSpace(*closing)) == 0 {
		*closing = nil
	}
}

// gapAfter returns what goes before a new last entry: the white space of the entry before it, or
// a new indented line in an empty container. Comments at the container's end stay with the entry
// that they follow.
func (n Node) gapAfter(last *hujson.Value, closing *hujson.Extra) hujson.Extra {
	comments, gap := splitComments(*closing)
	if *closing = gap; last == nil {
		*closing = hujson.Extra(n.lineStart(n.depth))
	}
	endsLine := len(comments) > 0 && bytes.Contains(gap, []byte("\n"))
	if last != nil && !endsLine && !bytes.Contains(last.BeforeExtra, []byte("\n")) {
		return append(comments, ' ')
	}
	return append(comments, n.lineStart(n.depth+1)...)
}

func (n Node) lineStart(depth int) string {
	return textfile.Newline(n.doc.text) + strings.Repeat(n.doc.indent(), depth)
}

// indent returns the indentation of the file's first key.
func (d *Document) indent() string {
	if members := d.root.Value.(*hujson.Object).Members; len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && strings.TrimSpace(before[i:]) == "" {
			return before[i+1:]
		}
	}
	return "  "
}

// render lays a value out for a place inside n. The value is always one of our own types,
// so it cannot fail to marshal or to parse.
func (n Node) render(value any, indented bool) hujson.Value {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if indented {
		encoder.SetIndent("", n.doc.indent())
	}
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	v, err := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(buf.String()), "\n", n.lineStart(n.depth+1))))
	if err != nil {
		panic(err)
	}
	return v
}
