package jsonl

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// FuzzScan holds the hand-written walk to the standard library and to gjson.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null,{}],"b":"x\\\"\n\u00e9é"}`, `{"a":"\\"}`, `{"a":1,}`, `{"a"`, `{ }`, `{"text":"first line\n\tif a[\"key\"] { \\ }\/\b and the rest of it \ud83d\ude00 \ud83d"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !strings.HasPrefix(s, "{") || len(s) > 2*maxDepth {
			return
		}
		var o Object
		if end := o.Scan(s); json.Valid([]byte(s)) {
			want(t, end, len(strings.TrimRight(s, " \t\r\n")))
			wantSameTree(t, o.Value, gjson.Parse(s[:end]))
		}
		Members(gjson.Parse(s), func(string, gjson.Result) {})
	})
}

func wantSameTree(t *testing.T, got Value, expected gjson.Result) {
	want(t, got.Raw(), expected.Raw)
	want(t, got.Result().String(), expected.String())
	var inside []Value
	for _, v := range got.Members() {
		inside = append(inside, v)
	}
	inside = slices.AppendSeq(inside, got.Elements())
	if expected.Type == gjson.JSON {
		expected.ForEach(func(_, v gjson.Result) bool {
			wantSameTree(t, inside[0], v)
			inside = inside[1:]
			return true
		})
	}
	want(t, len(inside), 0)
}

func TestWhatIsTooLargeToNoteIsWalkedAgain(t *testing.T) {
	line := `{"a":{"list":[` + strings.Repeat(`{"n":[1,2]},`, maxNodes) + `"last"],"b":"x"},"c":{"d":true}}`
	var o Object
	want(t, o.Scan(line), len(line))
	want(t, len(o.doc.nodes) <= maxNodes, true)
	wantSameTree(t, o.Value, gjson.Parse(line))
}

func TestABrokenObjectKeepsTheMembersBeforeTheFault(t *testing.T) {
	v := Index(gjson.Parse(`{"a":"x","b":{"c":"cut sho`))
	want(t, v.Member("a").Text(), "x")
	want(t, v.Member("b").Exists(), false)
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
