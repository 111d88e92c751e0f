package jsonl

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

func abridged(t *testing.T, input string) (o Object, text string) {
	t.Helper()
	text, err := ReadObject(strings.NewReader(input))
	if err != nil || !json.Valid([]byte(text)) || o.Scan(text) == 0 {
		t.Fatalf("%v: %.200s", err, text)
	}
	return o, text
}

func TestALongStringKeepsItsEndsItsSizeAndItsIdentity(t *testing.T) {
	const piece, charsInPiece, bytesInPiece = `a\"é\\\n\u00e9\ud83d\ude00😀\\\"`, 10, 18
	for _, pieces := range []int{31_000, 40_000, 100_000} {
		half := strings.Repeat(piece, pieces/2)
		input := `{"text":"start` + half + "x" + half + `end","after":1}`
		o, whole := abridged(t, input)
		text := o.Get("text").Str
		if !strings.HasPrefix(text, "start") || !strings.HasSuffix(text, "end") || strings.ContainsRune(text, utf8.RuneError) || o.Get("after").Int() != 1 {
			t.Errorf("%d pieces: the ends or the characters are damaged", pieces)
		}
		if got, want := strs.Chars(text), pieces*charsInPiece+len("startxend"); got != want || len(whole) > longString+200 {
			t.Errorf("%d characters in %d bytes, want %d", got, len(whole), want)
		}
		if got, want := strs.Bytes(text), pieces*bytesInPiece+len("startxend"); got != want {
			t.Errorf("%d bytes, want %d", got, want)
		}
		if byBytes, _ := ReadObject(iotest.OneByteReader(strings.NewReader(input))); byBytes != whole {
			t.Errorf("%d pieces: the size of the reads made a difference", pieces)
		}
		if other, _ := abridged(t, `{"text":"start`+half+"y"+half+`end"}`); other.Get("text").Str == text {
			t.Errorf("%d pieces: two texts became one", pieces)
		}
	}
}

func TestAHugeListEndsEarlyAndWhatFollowsItStays(t *testing.T) {
	for item, count := range map[string]int{`{"a":["]"]}`: 50_000, `"` + strings.Repeat("x", 900_000) + `"`: 12} {
		o, text := abridged(t, `{"list":[`+strings.Repeat(item+",", count)+`1],"after":"kept"}`)
		if n := int(o.Get("list").Get("#").Int()); n == 0 || n > maxItems || len(text) > ample+longString || o.Get("after").Str != "kept" {
			t.Errorf("%d items in %d bytes", n, len(text))
		}
	}
}

func TestLongLinesAreCountedAtTheirSizeInTheFile(t *testing.T) {
	long := `{"text":"` + strings.Repeat("x", 3*longString) + `"}`
	for name, c := range map[string]struct {
		content          string
		unread           int
		records, damaged int
	}{
		"whole":       {long + "\r\n{}\n", 0, 2, 0},
		"no line end": {"{}\n" + long, 0, 2, 0},
		"partial":     {"{}\n" + long[:2*longString], 2 * longString, 1, 0},
		"damaged":     {long[:2*longString] + "\n{}\n", 0, 1, 1},
		"too deep":    {strings.Repeat("[", 2*longString) + "\n{}\n", 0, 1, 1},
	} {
		path := filepath.Join(t.TempDir(), "lines")
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		unread, records, damaged := len(c.content), 0, 0
		err = Read(t.Context(), f, 0, func(Object, Position, *bool) {}, func(b *Batch[bool]) {
			unread, records, damaged = unread-int(b.Consumed), records+len(b.Records), damaged+b.Damaged
		})
		if got, want := fmt.Sprint(unread, records, damaged, err, f.Close()), fmt.Sprint(c.unread, c.records, c.damaged, nil, nil); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzAbridger(f *testing.F) {
	f.Add(`{"a":["\\",{"b":"`, `\"\ud83d\ude00é`, `"}],  "c":1}`, 7)
	f.Fuzz(func(t *testing.T, before, repeated, after string, pieceSize int) {
		input := before + strings.Repeat(repeated, 3*shortString/(len(repeated)+1)) + after
		// Starting with ample bytes kept makes strings of this size long ones.
		a := abridger{kept: make([]byte, ample+1, 2*ample)}
		for piece := range slices.Chunk([]byte(input), max(pieceSize, 1)) {
			a.add(piece)
		}
		if kept := a.kept[ample+1:]; json.Valid([]byte(input)) && a.err == nil && !json.Valid(kept) {
			t.Errorf("no longer JSON: %.300s", kept)
		}
	})
}
