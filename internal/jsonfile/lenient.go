package jsonfile

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

const maxDepth = 64

// regularise rewrites what people type for JSON into JSON with comments, line for line:
// it quotes bare words such as 200k, and accepts other quotes and # comments.
func regularise(text string) ([]byte, error) {
	var out []byte
	depth := 0
	for rest := text; rest != ""; {
		token, size := nextToken(rest)
		switch token {
		case "{", "[":
			if depth++; depth > maxDepth {
				return nil, fmt.Errorf("nested more than %d levels deep", maxDepth)
			}
		case "}", "]":
			depth--
		}
		out, rest = append(out, token...), rest[size:]
	}
	return append(out, '\n'), nil // a last comment needs its line end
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
		return "//" + strings.TrimPrefix(comment, "//"), len(comment)
	case strings.HasPrefix(s, "/*"):
		comment, _, _ := strings.Cut(s, "*/")
		size = min(len(comment)+len("*/"), len(s))
		return s[:size], size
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
