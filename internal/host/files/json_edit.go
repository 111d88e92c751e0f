package files

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/jsonfile"
)

// A JSONEdit is one JSON file of a host, with the changes made to it so far.
type JSONEdit struct {
	files   *files
	path    string
	doc     *jsonfile.Document
	before  []byte
	existed bool
	// wasEmpty lists the containers that the person had before we put something in them.
	wasEmpty []string
}

// Get follows keys from the top of the file, as it is with the changes so far.
func (e *JSONEdit) Get(keys ...string) jsonfile.Node { return e.doc.Root().Get(keys...) }

func pointer(keys []string) string { return "/" + strings.Join(keys, "/") }

func isEmpty(n jsonfile.Node) bool {
	return (n.IsObject() || n.IsArray()) && len(n.Members())+len(n.Elements()) == 0
}

// ensure returns the container at keys, and makes it and the objects above it if need be.
func (e *JSONEdit) ensure(array bool, keys ...string) (n jsonfile.Node, ok bool) {
	n = e.doc.Root()
	if e.existed && isEmpty(n) {
		e.wasEmpty = append(e.wasEmpty, pointer(nil))
	}
	for i, key := range keys {
		wantArray := array && i == len(keys)-1
		switch child := n.Get(key); {
		case (!child.Exists() || child.IsNull()) && wantArray:
			n.Set(key, []string{})
		case !child.Exists() || child.IsNull():
			n.Set(key, struct{}{})
		case wantArray && !child.IsArray(), !wantArray && !child.IsObject():
			e.files.Fail(fmt.Errorf("%s:%d: %q is not of the type that the host expects", e.path, child.Line(), key))
			return n, false
		case isEmpty(child):
			e.wasEmpty = append(e.wasEmpty, pointer(keys[:i+1]))
		}
		n = n.Get(key)
	}
	return n, true
}

// Set gives the last key a value.
func (e *JSONEdit) Set(value any, keys ...string) {
	last := len(keys) - 1
	if object, ok := e.ensure(false, keys[:last]...); ok && !holds(object.Get(keys[last]), value) {
		object.Set(keys[last], value)
	}
}

// SetServer registers our server at keys. It keeps what the person added to the entry, such as `env` or `--allow`.
func (e *JSONEdit) SetServer(program string, keys ...string) {
	e.Set("stdio", append(keys, "type")...)
	e.Set(program, append(keys, "command")...)
	if !ListHas(e.Get(keys...).Get("args"), "serve") {
		e.Set([]string{"serve"}, append(keys, "args")...)
	}
}

// holds reports whether a node is the value, however it is laid out.
func holds(n jsonfile.Node, value any) bool {
	want, _ := json.Marshal(value)
	sorted := func(text string) []byte {
		out, _ := json.Marshal(gjson.Parse(text).Value())
		return out
	}
	if text, isText := value.(string); isText {
		return n.Text() == text
	}
	return bytes.Equal(sorted(n.Text()), sorted(string(want)))
}

// ListHas reports whether a list of strings holds an entry.
func ListHas(list jsonfile.Node, entry string) bool {
	return slices.ContainsFunc(list.Elements(), func(n jsonfile.Node) bool { return n.Text() == entry })
}

// Include adds an entry to a list of strings.
func (e *JSONEdit) Include(entry string, keys ...string) {
	if list, ok := e.ensure(true, keys...); ok && !ListHas(list, entry) {
		list.Append(entry)
	}
}

// Exclude removes an entry from a list of strings.
func (e *JSONEdit) Exclude(entry string, keys ...string) {
	if list := e.doc.Root().Get(keys...); ListHas(list, entry) {
		list.DeleteElements(func(n jsonfile.Node) bool { return n.Text() == entry })
		e.prune(keys...)
	}
}

// Remove deletes the last key.
func (e *JSONEdit) Remove(keys ...string) {
	if last := len(keys) - 1; e.doc.Root().Get(keys...).Exists() {
		e.doc.Root().Get(keys[:last]...).Delete(keys[last])
		e.prune(keys[:last]...)
	}
}

// prune removes a container that held only our entries, and so on upwards.
func (e *JSONEdit) prune(keys ...string) {
	if len(keys) > 0 && isEmpty(e.doc.Root().Get(keys...)) && !slices.Contains(e.wasEmpty, pointer(keys)) {
		e.Remove(keys...)
	}
}

// heldOnlyOurs reports whether the file is empty now, and was not there before we wrote it.
func (e *JSONEdit) heldOnlyOurs() bool {
	return isEmpty(e.doc.Root()) && !slices.Contains(e.wasEmpty, pointer(nil))
}

// receipt returns what a later uninstall must know, which is nothing once we are gone.
func (e *JSONEdit) receipt() []string {
	if len(e.wasEmpty) == 0 || !strings.Contains(e.doc.Root().Text(), Name) {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(e.wasEmpty)))
}
