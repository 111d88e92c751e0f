package untrusted

import (
	"regexp"
	"strings"
	"sync"
)

const mask = "***"

// A shape is one form that secrets take. Its expression is compiled and run only on
// text that holds one of its hints, since a hook cannot afford either for every call.
type shape struct {
	hints []string
	// expr has two groups: what stays, and what is masked.
	expr func() *regexp.Regexp
}

func newShape(expr string, hints ...string) shape {
	return shape{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
}

const (
	secretName  = `(?:secret|token|passw(?:or)?d|passphrase|pwd|(?:api|access|private|secret)-?key|_key|_pass|_pat|_auth|credentials?)`
	secretValue = `("[^"]*"?|'[^']*'?|[^\s"'&;]+)`
)

var nameHints = []string{"secret", "token", "pass", "pwd", "key", "_pat", "_auth", "credential"}

var shapes = []shape{
	newShape(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)(.*)`, "-----begin"),
	newShape(`(://[^/\s:@]*:)([^\s/]+)@`, "://"),
	newShape(`(?i)((?:authorization|cookie)["']?: ?["']?(?:\w+ )?|\bbearer )([^\s"']{6,})`, "authorization", "cookie", "bearer"),
	newShape(`(?i)(`+secretName+`["']? ?= ?|--[\w-]*`+secretName+` |aws_secret_access_key )`+secretValue, nameHints...),
	// After a colon or "is", only a value that is no ordinary word.
	newShape(`(?i)(`+secretName+`["']?(?:: ?| is ))("[^"]*"?|'[^']*'?|[^\s"']*[\d_!@#$%][^\s"']*|[^\s"']{16,})`, nameHints...),
	newShape(`((?:^| )(?:-u|--user)[ =]?["']?[^\s:]+:)([^\s"']+)`, "curl", "wget"),
	newShape(`(\b(?:mysql\w*|mariadb)\b[^|;&]*? -p|\b(?:sshpass|login)\b[^|;&]*? -p ?|redis-cli\b[^|;&]*? -a )`+secretValue,
		"mysql", "mariadb", "sshpass", "login", "redis-cli"),
	newShape(`(^|[^\w])((?:sk-|[sr]k_live_|[sr]k_test_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|ASIA|AIza)[\w-]{10,}|(?:npm|hf)_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w.-]+)`,
		"sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "asia", "aiza", "npm_", "hf_", "eyj"),
	newShape(`(hooks\.slack\.com/services/|/api/webhooks/)([^\s"']+)`, "hooks"),
}

func maskKnown(s string) string {
	lower := strings.ToLower(s)
	for _, sh := range shapes {
		for _, hint := range sh.hints {
			if strings.Contains(lower, hint) {
				s = sh.apply(s)
				break
			}
		}
	}
	return s
}

func (sh shape) apply(s string) string {
	matches := sh.expr().FindAllStringSubmatchIndex(s, -1)
	for i := len(matches) - 1; i >= 0; i-- {
		s = s[:matches[i][4]] + mask + s[matches[i][5]:]
	}
	return s
}

// maskRandom masks long runs of letters and digits that read as no word.
func maskRandom(s string) string {
	const shortest = 24
	for start, i := 0, 0; i <= len(s); i++ {
		if i < len(s) && kindOf(s[i]) != other {
			continue
		}
		if i-start >= shortest && looksRandom(s[start:i]) {
			s = s[:start] + mask + s[i:]
			i = start + len(mask)
		}
		start = i + 1
	}
	return s
}

func looksRandom(word string) bool {
	var count [kinds]int
	changes := 0
	for i := range len(word) {
		count[kindOf(word[i])]++
		// A capital followed by a small letter is how the words of a name start.
		if i > 0 && kindOf(word[i]) != kindOf(word[i-1]) && (kindOf(word[i-1]) != upper || kindOf(word[i]) != lower) {
			changes++
		}
	}
	const commitHash = 40
	if count[upper] == 0 && len(word) == commitHash {
		return false
	}
	return count[digit] >= 2 && 4*changes > len(word)
}

type charKind int

const (
	other charKind = iota
	lower
	upper
	digit
	kinds
)

func kindOf(c byte) charKind {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	return other
}
