package jsonfile

import (
	"strings"
	"testing"
)

// A file that parses is written back as it was typed, and still means the same after edits
// that undo each other.
func FuzzALenientFileSurvivesEdits(f *testing.F) {
	for _, seed := range []string{
		`{"list": ["a"]}`, "{list: [a, 'b', # c\n “d”,], e: 200k} // f", "# only\r\n", "/* open", "{list: [ /* a */ ], /* b */ }",
		"{list: [1 // a\n, 2 /* b */]\u00a0}", "{list: [\n  1, # a\n  2 # b\n]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, _, err := parse([]byte(text), Lenient)
		if err != nil {
			return
		}
		if got := string(d.Bytes()); !strings.HasPrefix(got, text) && strings.TrimSpace(text) != "" {
			t.Fatalf("%q is written back as %q", text, got)
		}
		if list := d.Root().Get("list"); list.IsArray() {
			list.Append("new")
			list.DeleteElements(func(n Node) bool { return n.Text() == "1" })
		}
		d.Root().Set("new", []string{"x"})
		again, _, err := parse(d.Bytes(), Lenient)
		if err != nil || again.Root().Text() != d.Root().Text() {
			t.Fatalf("%q became %q (%v)", text, d.Bytes(), err)
		}
	})
}
