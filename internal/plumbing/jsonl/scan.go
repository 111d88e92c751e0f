package jsonl

import (
	"strings"

	"github.com/tidwall/gjson"
)

// This file walks a line once, which is where a first read spends much of its time, and notes
// where each value is. gjson does the rest. It would walk a large value again for each level, it
// accepts broken JSON, and a deeply nested line can overflow the recursion of its validator.

const (
	// maxDepth is far beyond any real line.
	maxDepth = 1000
	// maxNodes bounds what is noted below the top level. The rest is walked again if it is needed.
	maxNodes = 4096
)

// A node is the place of a value in a text, and that of its key, without the quotes.
type node struct {
	key, keyEnd, start, end int32
	// inside counts the nodes of the values within it, which come next. It is 0 if they were not noted.
	inside int32
}

// A document is a text and its nodes, of which the first is for all of it.
type document struct {
	text  string
	nodes []node
}

// scan replaces the document with the object at the start of s, and returns its size or 0.
func (d *document) scan(s string) int {
	if s == "" || s[0] != '{' {
		return 0
	}
	d.text, d.nodes = s, append(d.nodes[:0], node{})
	end := max(d.walk(0, 0), 0)
	d.nodes[0] = node{end: int32(end), inside: int32(len(d.nodes) - 1)}
	return end
}

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' && (s[i] == ' ' || s[i] == '\t' || s[i] == '\r' || s[i] == '\n') {
		i++
	}
	return i
}

// walk notes the values in the object or array at i, and returns its end. If it is broken or
// partial, walk returns -1, and has noted the values before the fault.
// What is inside a string is not checked: no damage there can be misread as structure.
func (d *document) walk(i, depth int) int {
	s, first, noted := d.text, len(d.nodes), true
	closing := s[i] + ('}' - '{') // the same distance for brackets
	if i = skipSpace(s, i+1); i < len(s) && s[i] == closing {
		return i + 1
	}
	for depth < maxDepth && i < len(s) {
		key, keyEnd := 0, 0
		if closing == '}' {
			if key = i + 1; s[i] != '"' {
				return -1
			}
			if keyEnd = closingQuote(s, key); keyEnd < 0 {
				return -1
			}
			if i = skipSpace(s, keyEnd+1); i == len(s) || s[i] != ':' {
				return -1
			}
			if i = skipSpace(s, i+1); i == len(s) {
				return -1
			}
		}
		own := len(d.nodes)
		d.nodes = append(d.nodes, node{})
		var end int
		switch s[i] {
		case '"':
			end = closingQuote(s, i+1) + 1
		case '{', '[':
			end = d.walk(i, depth+1)
		default:
			end = skipWord(s, i)
		}
		if end <= 0 {
			d.nodes = d.nodes[:own]
			return -1
		}
		n := &d.nodes[own]
		n.key, n.keyEnd, n.start, n.end, n.inside = int32(key), int32(keyEnd), int32(i), int32(end), int32(len(d.nodes)-own-1)
		if noted = noted && (depth == 0 || len(d.nodes) <= maxNodes); !noted {
			d.nodes = d.nodes[:first]
		}
		if i = skipSpace(s, end); i < len(s) && s[i] == closing {
			return i + 1
		} else if i == len(s) || s[i] != ',' {
			return -1
		}
		i = skipSpace(s, i+1)
	}
	return -1
}

// skipWord returns the end of the number, boolean or null at i, or -1.
func skipWord(s string, i int) int {
	end := i
	for end < len(s) && s[end]-'0' <= 9 {
		end++
	}
	digits := end
	for end < len(s) && s[end] != ',' && s[end] != '}' && s[end] > ' ' && s[end] != ']' {
		end++
	}
	if word := s[i:end]; word != "" && (end == digits || word == "null" || word == "true" || word == "false" || gjson.Valid(word[:min(len(word), 64)])) {
		return end
	}
	return -1
}

// closingQuote returns the place of the quote that ends the string whose text starts at i, or -1.
func closingQuote(s string, i int) int {
	for ; ; i++ {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		backslashes := 0
		for s[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}
