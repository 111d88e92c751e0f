package untrusted

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

const (
	// shortestRandom is the least that can be told from a word, given a name or a prefix as well.
	shortestRandom = 12
	// shortestUnnamed is the least that is masked on its looks alone.
	shortestUnnamed = 24
)

// follows lists, for each letter from a to z, the letters that often come after it in English
// and in code. About two pairs in three of random letters are not here.
var follows = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklorstuy", "abdegilorsuy", "abcdefgilmnpqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "aeosu", "aeis", "adeilostuy", "abdeilmopsu",
	"acdefgiklnopstuvy", "abcdefgijklmnoprstuvwx", "adehiloprstu", "lu", "acdefgiklmnoprstuvy", "acehiklmopqstuwy",
	"acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "aceipt", "elmnopst", "aeio",
}

// looksRandom reports whether text reads as no words. It counts the neighbours that are rare
// in names: a letter beside a digit, a change of case, and letters that seldom go together.
func looksRandom(text string) bool {
	pairs, odd := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !isAlnum(a) || !isAlnum(b) || a == b || isDigit(a) && isDigit(b) {
			continue
		}
		pairs++
		if isDigit(a) || isDigit(b) || isLower(a) && isUpper(b) || strings.IndexByte(follows[a|0x20-'a'], b|0x20) < 0 {
			odd++
		}
	}
	const fewestPairs = 6
	return pairs >= fewestPairs && 100*odd >= 45*pairs
}

// randomRun finds a key with nothing to mark it but its looks.
func (s *scanner) randomRun(start int) span {
	if start < s.plainUntil {
		return span{}
	}
	end := skipWhile(s.text, start, func(c byte) bool { return isKeyByte(c) || c == '.' })
	end = start + len(strings.TrimRight(s.text[start:end], "."))
	if s.plainUntil = end; end-start < shortestUnnamed || s.isLabelledID(start) {
		return span{}
	}
	if isBase64(s.text[start:end]) {
		return span{start, skipWhile(s.text, end, func(c byte) bool { return c == '=' })}
	}
	// A key may come in several parts, of which only one is long enough to be sure of.
	first := -1
	for part := start; part < end; {
		partEnd := skipWhile(s.text, part, isAlnum)
		if first < 0 && partEnd-part >= shortestRandom && looksRandom(s.text[part:partEnd]) {
			first = part
		}
		if s.isRandomPart(part, partEnd) {
			s.plainUntil = part + len(strings.TrimRight(s.text[part:skipWhile(s.text, part, isDottedKeyByte)], "."))
			return span{first, s.plainUntil}
		}
		if s.at(partEnd) == '/' {
			first = -1
		}
		part = partEnd + 1
	}
	return span{}
}

// isBase64 tells a key that is broken up by slashes and dashes from a path or a long name.
func isBase64(run string) bool {
	if strings.Contains(run, "/") && strings.Contains(run, ".") {
		return false
	}
	upper, lower := count(run, isUpper), count(run, isLower)
	return 6*upper >= len(run) && 6*lower >= len(run) && !hasIDPrefix(run) && looksRandom(run)
}

func (s *scanner) isRandomPart(start, end int) bool {
	part := s.text[start:end]
	if len(part) < shortestUnnamed || !looksRandom(part) || s.isLabelledID(start) {
		return false
	}
	if count(part, isUpper) > 0 && count(part, isLower) > 0 {
		return true
	}
	const commit, ulid = 40, 26
	isCommit := len(part) == commit && all(part, isHex)
	isULID := len(part) == ulid && part[0] == '0' && count(part, isLower) == 0
	const longestExtension = 5
	extension := skipWhile(s.ahead(end+1, longestExtension+1), 0, isAlnum)
	inPath := s.at(start-1) == '/' || s.at(end) == '/' || s.at(end) == '.' && 0 < extension && extension <= longestExtension
	return !isCommit && !isULID && !inPath
}

// isLabelledID reports whether the word just before a position calls what follows an id or a digest.
func (s *scanner) isLabelledID(at int) bool {
	before := strings.TrimRight(s.text[max(at-32, 0):at], " \"'`\\:=_-(*")
	before = strings.TrimSuffix(before, " is")
	start := len(before)
	for start > 0 && isAlnum(before[start-1]) {
		start--
	}
	label := ""
	for part := range strs.NameParts(before[start:]) {
		label = part
	}
	return isIDLabel(label)
}

func hasIDPrefix(run string) bool {
	return isIDLabel(run[:skipWhile(run, 0, isAlnum)])
}

func isIDLabel(label string) bool {
	var buf [longestWord]byte
	switch string(lowerInto(&buf, strings.TrimRight(label, "0123456789"))) {
	case "id", "ids", "uuid", "cid", "sha", "md", "h", "hash", "digest", "checksum", "integrity", "commit", "etag", "fingerprint", "trace",
		"toolu", "srvtoolu", "call", "msg", "req", "resp":
		return true
	}
	return false
}
