package untrusted

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// A suspicion is how strongly a name says that its value is a secret.
type suspicion int

const (
	innocent suspicion = iota
	// maybeKey is for names that mostly mean something else, such as cache_key.
	maybeKey
	// issuedKey is for what a machine makes, such as a token.
	issuedKey
	// password is for what a person may choose, so that it can be any word.
	password
)

// longestWord is longer than any word that this package looks up.
const longestWord = 24

// lowerInto lower-cases a word without allocating. Of a longer one it keeps the end.
func lowerInto(buf *[longestWord]byte, word string) []byte {
	n := copy(buf[:], word[max(len(word)-longestWord, 0):])
	for i, c := range buf[:n] {
		if isUpper(c) {
			buf[i] = c | 0x20
		}
	}
	return buf[:n]
}

// suspect judges a name by the words in it: DB_PASSWORD_PROD is a password, and
// PASSWORD_MIN_LENGTH is not.
func suspect(name string) suspicion {
	if !hasNameHint(name) {
		return innocent
	}
	var buf [longestWord]byte
	if all(name, isLower) {
		return suspectWord(lowerInto(&buf, name), "")
	}
	level, previous, trailing := innocent, "", false
	for part := range strs.NameParts(name) {
		word := lowerInto(&buf, strings.TrimRight(part, "0123456789"))
		switch own := suspectWord(word, previous); {
		case own != innocent:
			level, trailing = max(level, own), false
		case level == innocent:
		case describes(word):
			level = innocent
		default:
			trailing = trailing || !isVariant(word)
		}
		previous = part
	}
	// In code, a name such as tokenUsage is about its last word.
	if trailing && !isEnvName(name) {
		return min(level, maybeKey)
	}
	return level
}

func isEnvName(name string) bool { return count(name, isLower) == 0 }

// suspectWord judges one word of a name. Each word that it knows needs a hint in nameHints.
func suspectWord(word []byte, previous string) suspicion {
	switch string(word) {
	case "pass", "pwd", "pw", "passcode", "sshpass", "dbpass", "storepass", "keypass":
		if countsPasses(previous) {
			return innocent
		}
		return password
	case "token":
		if isLexical(previous) {
			return maybeKey
		}
		return issuedKey
	case "key":
		if unlocks(previous) {
			return issuedKey
		}
		return maybeKey
	case "apikey", "accesskey", "secretkey", "privatekey", "authtoken", "apitoken", "accesstoken", "credential", "credentials", "creds", "pat":
		return issuedKey
	case "auth":
		if previous != "" {
			return issuedKey
		}
		return maybeKey
	case "keys", "tokens", "secrets", "sig", "signature", "salt", "jwt", "sid", "sessionid", "cookie", "bearer":
		return maybeKey
	}
	for _, ending := range [...]string{"password", "passwd", "passphrase", "secret"} {
		if len(word) >= len(ending) && string(word[len(word)-len(ending):]) == ending {
			return password
		}
	}
	return innocent
}

// unlocks reports whether a word before "key" makes it a credential.
func unlocks(word string) bool {
	var buf [longestWord]byte
	switch string(lowerInto(&buf, word)) {
	case "api", "access", "private", "secret", "signing", "encryption", "master", "license", "licence", "auth", "app", "client",
		"account", "service", "role", "admin", "deploy", "subscription", "consumer", "hmac", "jwt", "webhook":
		return true
	}
	return false
}

// isLexical reports whether a word before "token" makes it a unit of text or a place in a list.
func isLexical(word string) bool {
	var buf [longestWord]byte
	switch string(lowerInto(&buf, word)) {
	case "pad", "eos", "bos", "unk", "sep", "cls", "mask", "start", "end", "stop", "next", "prev", "first", "last", "current", "page",
		"special", "cancel", "cancellation", "continuation", "design", "color", "per", "max", "min":
		return true
	}
	return false
}

// countsPasses reports whether a word before "pass" makes it a round of work or a verdict.
func countsPasses(word string) bool {
	var buf [longestWord]byte
	switch string(lowerInto(&buf, word)) {
	case "first", "second", "last", "single", "two", "multi", "render", "proxy", "fastcgi", "uwsgi", "all", "must", "should", "tests", "low", "high":
		return true
	}
	return false
}

// describes reports whether a word makes a name say something about a secret, and not hold it.
func describes(word []byte) bool {
	switch string(word) {
	case "file", "path", "dir", "name", "id", "arn", "ref", "url", "uri", "endpoint", "host", "port", "domain", "user", "username", "email",
		"type", "kind", "mode", "method", "provider", "backend", "store", "source", "format", "algorithm", "version", "scope", "issuer", "audience",
		"length", "len", "size", "min", "max", "count", "limit", "budget", "usage", "rate", "threshold", "ttl", "expiry", "expires", "expiration",
		"lifetime", "timeout", "field", "column", "header", "prefix", "pattern", "regex", "label", "env", "var", "policy", "enabled", "required",
		"stdin", "command", "helper", "sock", "error", "through":
		return true
	}
	return false
}

// isVariant reports whether a word only says which of several secrets is meant.
func isVariant(word []byte) bool {
	switch string(word) {
	case "", "prod", "production", "live", "staging", "dev", "test", "ro", "rw", "old", "new", "base", "value", "confirmation":
		return true
	}
	return false
}
