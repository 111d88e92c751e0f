package untrusted

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"net/url"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

const (
	// mostKnown keeps the set at about a kilobyte.
	mostKnown = 96
	// A shorter value would mask parts of ordinary text, and a longer one is masked by its own shape.
	shortestKnown, longestKnown = 5, 200

	headSize, headBits = 4, 12
)

// Known is the secrets that a session has shown, so that each can be masked where it comes again
// with nothing to mark it. It holds salted hashes and no text, and so may be stored. The zero
// value is empty, and a nil Known masks only what Text does.
type Known struct {
	// Salt must not change once a secret is known.
	Salt uint64
	// Hashes has the most recently seen last.
	Hashes []hashed
}

type hashed struct {
	// Head is a few bits of a hash of the first bytes. It rules out nearly every place in a text.
	Head   uint16
	Size   uint8
	Digest uint32
	// Word is set for a secret that could be part of a longer word or number, where it is left alone.
	Word bool
	// Bulk is set for one that only a file or an output has shown.
	Bulk bool
}

// Learn takes in the secrets that a name or their place gives away in a text.
func (k *Known) Learn(text string) {
	text = StripEscapes(text)
	k.learn(text, span{0, len(text)}, false)
}

// LearnBulk is Learn for a file or a tool's output, which may be large and hold any number of
// secrets. These never push out those from Learn.
func (k *Known) LearnBulk(text string) {
	const small = 400
	if text = StripEscapes(text); len(text) <= small {
		k.learn(text, span{0, len(text)}, true)
		return
	}
	for part := range hinted(text) {
		k.learn(text, part, true)
	}
}

func (k *Known) learn(text string, part span, bulk bool) {
	s := scanner{text: text}
	for sp := s.next(part.start, part.end); sp.found(); sp = s.next(sp.end, part.end) {
		value := text[sp.start:sp.end]
		// A key of a known issuer is masked wherever it stands, and needs no room here.
		if len(value) >= shortestKnown && keyLength(value) < len(value) && !s.isOrdinary(sp) && (!bulk || !isFixture(value)) {
			k.add(value, bulk)
		}
	}
}

// add also takes in the form that the secret has inside a URL, or outside one.
func (k *Known) add(secret string, bulk bool) {
	plain, _ := url.PathUnescape(secret)
	for _, form := range slices.Compact([]string{plain, secret, url.QueryEscape(secret)}) {
		if len(form) < headSize || len(form) > longestKnown {
			continue
		}
		h := hashed{
			Head: k.head(form), Size: uint8(len(form)), Digest: k.digest(form),
			Word: len(form) < shortestRandom && (all(form, isLetter) || all(form, isDigit)), Bulk: bulk,
		}
		k.put(h)
	}
}

func (k *Known) put(h hashed) {
	old := slices.IndexFunc(k.Hashes, func(o hashed) bool { return o.Digest == h.Digest && o.Size == h.Size })
	if old >= 0 {
		h.Bulk = h.Bulk && k.Hashes[old].Bulk
	} else if len(k.Hashes) >= mostKnown {
		if old = slices.IndexFunc(k.Hashes, func(o hashed) bool { return o.Bulk }); old < 0 && h.Bulk {
			return
		}
		old = max(old, 0)
	}
	if old >= 0 {
		k.Hashes = slices.Delete(k.Hashes, old, old+1)
	}
	k.Hashes = append(k.Hashes, h)
}

func (k *Known) head(text string) uint16 {
	first := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return uint16((first ^ uint32(k.Salt)) * 0x9e3779b1 >> (32 - headBits))
}

func (k *Known) digest(text string) uint32 {
	var buf [8 + math.MaxUint8]byte
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(buf[:0], k.Salt), text...))
	return binary.LittleEndian.Uint32(sum[:])
}

// Clone returns a copy that can learn apart from k.
func (k *Known) Clone() Known { return Known{k.Salt, slices.Clone(k.Hashes)} }

// Sendable is text that may leave the machine. Only Mask makes one that is not empty.
type Sendable struct{ text string }

func (s Sendable) String() string { return s.text }

// MarshalText makes it a string in JSON.
func (s Sendable) MarshalText() ([]byte, error) { return []byte(s.text), nil }

// Mask is Text that also masks the known secrets. Cut a text after masking it, never before.
func (k *Known) Mask(text string) Sendable {
	return Sendable{maskSecrets(k.Hide(clean(text)), math.MaxInt, true)}
}

// Hide masks the known secrets and changes nothing else. The time is linear in the size of text.
func (k *Known) Hide(text string) string {
	if k == nil || len(k.Hashes) == 0 {
		return text
	}
	var heads [1 << headBits / 8]uint8
	for _, h := range k.Hashes {
		heads[h.Head/8%uint16(len(heads))] |= 1 << (h.Head % 8)
	}
	var out strings.Builder
	copied := 0
	for i := 0; i+headSize <= len(text); i++ {
		head := k.head(text[i : i+headSize])
		if heads[head/8]&(1<<(head%8)) == 0 {
			continue
		}
		// Secrets may overlap, so the search goes on inside one that was found.
		if end := k.endOfSecret(text, i, head); end > copied {
			if i >= copied {
				out.WriteString(text[copied:i])
				out.WriteString(mask)
			}
			copied = end
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// endOfSecret returns where the longest known secret that starts at a position ends, or 0.
func (k *Known) endOfSecret(text string, start int, head uint16) (longest int) {
	s := scanner{text: text}
	for _, h := range k.Hashes {
		end := start + int(h.Size)
		if h.Head != head || end > len(text) || end <= longest {
			continue
		}
		// An escape such as \n, or a colour, ends in a letter and is no part of the word after it.
		joined := isAlnum(s.at(start-1)) && s.at(start-2) != '\\' && !endsInColour(text[:start]) || isAlnum(s.at(end))
		if (!h.Word || !joined) && k.digest(text[start:end]) == h.Digest {
			longest = end
		}
	}
	return longest
}

func endsInColour(text string) bool {
	rest, found := strings.CutSuffix(text[max(len(text)-longestWord, 0):], "m")
	return found && strings.HasSuffix(strings.TrimRight(rest, "0123456789;"), escape+"[")
}

// isOrdinary reports whether a value that is masked where it stands would be a word, a name or a
// number anywhere else, such as the password "postgres" or the token "access_token".
func (s *scanner) isOrdinary(sp span) bool {
	const counting = "1234567890"
	value := s.text[sp.start:sp.end]
	switch {
	case all(value, isDigit):
		return len(value) < 6 || strings.HasSuffix(value, "000") || strings.HasPrefix(counting, value)
	case strs.ContainsAny(value, "\n", "...") || isTechnical(value):
		return true
	case len(value) >= shortestRandom && looksRandom(value):
		return false
	case s.issued && count(value, isDigit) == 0:
		return true
	case isMadeUp(value):
		return false
	}
	for part := range strs.NameParts(value) {
		if isStandIn(part) || suspect(part) != innocent {
			return true
		}
	}
	// A password that is also the user's or the database's name hides nothing.
	before, after := s.text[max(sp.start-judgedBytes, 0):sp.start], s.ahead(sp.end, judgedBytes)
	return namesAnAccount(before, value) || namesAnAccount(after, value)
}

// isFixture is for the values in source code, where a short word or a phrase is rarely a real secret.
func isFixture(value string) bool {
	return strings.Contains(value, " ") || len(value) < 8 && !isMadeUp(value)
}

// namesAnAccount reports whether a text gives a value as the name of a user, a database or a host.
func namesAnAccount(text, value string) bool {
	for {
		before, after, found := strings.Cut(text, value)
		if !found {
			return false
		}
		label := strings.ToLower(strings.TrimRight(before[max(len(before)-longestWord, 0):], " =:\"'"))
		for _, ending := range [...]string{"user", "name", "db", "database", "-u", "/", "@"} {
			if strings.HasSuffix(label, ending) {
				return true
			}
		}
		text = after
	}
}

// isStandIn knows the defaults that programs ship with, and the words that examples use.
func isStandIn(word string) bool {
	var buf [longestWord]byte
	switch string(lowerInto(&buf, word)) {
	case "postgres", "postgresql", "mysql", "mariadb", "redis", "mongo", "rabbitmq", "guest", "elastic", "minioadmin", "grafana", "docker",
		"keycloak", "wordpress", "airflow", "passwort", "senha", "wachtwoord",
		"admin", "root", "user", "username", "default", "local", "localhost", "dev", "development", "production", "changeme", "change",
		"test", "testing", "example", "sample", "demo", "dummy", "fake", "mock", "placeholder", "redacted", "hidden", "value",
		"valid", "invalid", "wrong", "expired", "missing", "unknown", "error":
		return true
	}
	return false
}
