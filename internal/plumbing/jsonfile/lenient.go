package jsonfile

import (
	"encoding/json"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"sessionhealth/internal/plumbing/textfile"
)

const maxDepth = 64

// regularise rewrites what people type for JSON into JSON with comments, line for line:
// it quotes bare words such as 200k, and accepts other quotes and # comments.
func regularise(text string) (regular []byte, typed spelling, err error) {
	typed.text = text
	depth, hasValue := 0, false
	for rest := text; rest != ""; {
		token, size := nextToken(rest)
		switch token {
		case "{", "[":
			if depth++; depth > maxDepth {
				return nil, typed, fmt.Errorf("nested more than %d levels deep", maxDepth)
			}
		case "}", "]":
			depth--
		}
		isBlank := strings.TrimSpace(token) == ""
		isComment := strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") && strings.HasSuffix(token[2:], "*/")
		hasValue = hasValue || !isBlank && !isComment
		if size == len(rest) && strings.HasPrefix(token, "//") {
			token += "\n" // a last comment needs its line end
		}
		regular = append(regular, token...)
		if token != rest[:size] {
			typed.shifts = append(typed.shifts, shift{len(regular), len(text) - len(rest) + size})
		}
		rest = rest[size:]
	}
	if !hasValue { // a file with only comments holds an empty object
		end := "{}" + textfile.Newline(regular)
		if !strings.HasSuffix(text, "\n") {
			end = textfile.Newline(regular) + end
		}
		return regularise(text + end)
	}
	return regular, typed, nil
}

// A spelling leads from a place in the regular form of a text back to what was typed there.
type spelling struct {
	text   string
	shifts []shift
}

// A shift is where a token that was rewritten ends, in each of the two forms.
type shift struct{ regular, typed int }

func (s spelling) offset(regular int) int {
	i := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].regular > regular })
	if i == 0 {
		return regular
	}
	return s.shifts[i-1].typed + regular - s.shifts[i-1].regular
}

// restore puts what was typed back into a tree that was parsed from the regular form.
func (s spelling) restore(root *hujson.Value) {
	typed := func(piece []byte, start int) []byte {
		if len(piece) == 0 { // hujson tells nil from empty, which stands for a trailing comma
			return piece
		}
		return []byte(s.text[s.offset(start):s.offset(start+len(piece))])
	}
	for v := range root.All() {
		v.BeforeExtra = typed(v.BeforeExtra, v.StartOffset-len(v.BeforeExtra))
		v.AfterExtra = typed(v.AfterExtra, v.EndOffset)
		switch value := v.Value.(type) {
		case hujson.Literal:
			v.Value = hujson.Literal(typed(value, v.StartOffset))
		case *hujson.Object:
			value.AfterExtra = typed(value.AfterExtra, v.EndOffset-1-len(value.AfterExtra))
		case *hujson.Array:
			value.AfterExtra = typed(value.AfterExtra, v.EndOffset-1-len(value.AfterExtra))
		}
	}
}

var otherQuotes = [][2]string{{"'", "'"}, {"“", "”"}, {"‘", "’"}}

// nextToken returns the regular form of the token at the start of s, and its size in s.
func nextToken(s string) (token string, size int) {
	line := s[:min(len(s), 4096)]
	line, _, _ = strings.Cut(line, "\n")
	for _, q := range otherQuotes {
		if inside, ok := strings.CutPrefix(line, q[0]); ok {
			if end := strings.Index(inside, q[1]); end >= 0 {
				return strconv.Quote(inside[:end]), len(q[0]) + end + len(q[1])
			}
		}
	}
	switch {
	case strings.IndexByte("{}[],: \t\r\n", s[0]) >= 0:
		return s[:1], 1
	case strings.HasPrefix(s, "\u00a0"):
		return " ", len("\u00a0")
	case s[0] == '"':
		size = stringSize(s)
		return s[:size], size
	case s[0] == '#', strings.HasPrefix(s, "//"):
		comment, _, _ := strings.Cut(s, "\n")
		return "//" + strings.ToValidUTF8(strings.TrimPrefix(comment, "//"), "?"), len(comment)
	case strings.HasPrefix(s, "/*"):
		comment, _, _ := strings.Cut(s[len("/*"):], "*/")
		size = min(len(comment)+len("/**/"), len(s))
		return strings.ToValidUTF8(s[:size], "?"), size
	}
	if size = strings.IndexAny(s, "{}[],: \t\r\n\""); size < 0 {
		size = len(s)
	}
	if json.Valid([]byte(s[:size])) {
		return s[:size], size
	}
	return strconv.Quote(s[:size]), size
}

func stringSize(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"', '\n':
			return i + 1
		}
	}
	return len(s)
}
