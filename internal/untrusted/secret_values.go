package untrusted

import (
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// A link is what stands between a name and its value. It says how sure it is that the value is one.
type link int

const (
	noLink link = iota
	// beside is a blank or a comma, as in a sentence or a list of arguments.
	beside
	// said is the word "is".
	said
	// stated is a colon, or an equals sign between blanks: prose and code use these too.
	stated
	// assigned is NAME=value, --flag value and the like.
	assigned
)

// judgedBytes is how much of a value is read before it is judged.
const judgedBytes = 200

// named finds the value of a name, if the two together say that it is a secret.
func (s *scanner) named(start, end int) span {
	name := s.text[start:end]
	level := suspect(name)
	if level == innocent {
		return span{}
	}
	if sp := s.paired(start, end, level); sp.found() {
		return sp
	}
	at, how := s.linkAfter(start, end)
	if how == noLink {
		return span{}
	}
	return s.secretValue(at, name, level, how)
}

// linkAfter returns where the value of a name starts.
func (s *scanner) linkAfter(start, end int) (int, link) {
	name := s.text[start:end]
	closed := end + skipWhile(s.ahead(end, 5), 0, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	i := skipWhile(s.text, closed, isBlank)
	rest := s.ahead(i, 8)
	after := func(operator string) int { return skipWhile(s.text, i+len(operator), isBlank) }
	switch {
	case strings.HasPrefix(rest, "=="):
		return after(rest[:skipWhile(rest, 0, func(c byte) bool { return c == '=' })]), beside
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		return after(":="), stated
	case strings.HasPrefix(rest, ":-") && s.at(start-1) == '{': // a shell's default value
		return i + len(":-"), assigned
	case strings.HasPrefix(rest, "=") && i == closed && !isBlank(s.at(i+1)):
		return i + 1, assigned
	case strings.HasPrefix(rest, "="):
		return after("="), stated
	case strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::") && s.at(start-1) != '/':
		if strs.HasPrefixFold(name, "x-") {
			return after(":"), assigned
		}
		if strings.HasPrefix(rest, ":** ") { // a label in bold
			return after(":**"), stated
		}
		return after(":"), stated
	case strings.HasPrefix(rest, ">") && s.at(start-1) == '<' && strings.Contains(s.ahead(i, judgedBytes), "</"+name):
		return i + 1, assigned
	case strings.HasPrefix(rest, `value="`):
		return i + len("value="), assigned
	case strings.HasPrefix(rest, "is "), strings.HasPrefix(rest, "is: "):
		return after("is:"), said
	case strings.HasPrefix(rest, ",") && closed > end:
		return after(","), beside
	case i > end && closed == end && strings.HasPrefix(name, "--") && s.at(i) != '-':
		return i, assigned
	case i > closed:
		return i, beside
	}
	return 0, noLink
}

// valueIn returns the value that text starts with, without its quotes. Inside other quotes
// those are escaped, as in curl -d "{\"password\":\"…\"}".
func valueIn(text string) (value span, quoted bool) {
	open := skipWhile(text, 0, func(c byte) bool { return c == '\\' })
	if open < len(text) && isQuote(text[open]) {
		quote := text[:open+1]
		end := len(quote)
		for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote) {
			if text[end] == '\\' && open == 0 {
				end++
			}
			end++
		}
		return span{len(quote), min(end, len(text))}, true
	}
	end := 0
	for end < len(text) && isUnquoted(text[end]) && !endsValue(text[end:]) {
		end++
	}
	return span{0, len(strings.TrimRight(text[:end], ".,:;)]}"))}, false
}

// endsValue tells a separator from the same character inside a password.
func endsValue(rest string) bool {
	switch rest[0] {
	case '&', ';', ',':
		next := skipWhile(rest[:min(len(rest), 40)], 1, func(c byte) bool { return isWordByte(c) || c == ' ' })
		return next == 1 || rest[1] == ' ' || strings.HasPrefix(rest[next:], "=")
	case '<':
		return strings.HasPrefix(rest, "</")
	}
	return false
}

// secretValue returns the value at a position, unless it reads as a word, as code or as a placeholder.
func (s *scanner) secretValue(at int, name string, level suspicion, how link) span {
	at = s.pastBlockHeader(at)
	sp, quoted := valueIn(s.ahead(at, judgedBytes))
	value := s.text[at+sp.start : at+sp.end]
	if isPlaceholder(value) || !quoted && isCode(value) {
		return span{}
	}
	// Backticks mark code in prose. In a YAML or INI file, a value ends its line.
	literal := quoted && s.at(at) != '`'
	setting := how == stated && level == password && isSetting(name) && (isEnvName(name) || s.endsLine(at+sp.end))
	if how >= said && literal || setting {
		how = assigned
	}
	if !isSecret(name, value, level, how, quoted) {
		return span{}
	}
	sp, _ = valueIn(s.text[at:])
	s.issued = level != password
	return span{at + sp.start, at + sp.end}
}

// pastBlockHeader steps over the mark with which YAML puts a value on the next line, if there is one.
func (s *scanner) pastBlockHeader(at int) int {
	if c := s.at(at); c != '>' && c != '|' || s.at(at-2) != ':' {
		return at
	}
	end := at + 1 + skipWhile(s.ahead(at+1, 1), 0, func(c byte) bool { return c == '-' })
	if value := skipWhile(s.text, end, func(c byte) bool { return c <= ' ' }); value > end {
		return value
	}
	return at
}

func (s *scanner) endsLine(i int) bool { return s.at(i) == '\n' || i == len(s.text) }

// isSetting is false of the words that also head a line of prose or of a test's output.
func isSetting(name string) bool {
	return !strings.EqualFold(name, "pass") && !strings.EqualFold(name, "secret")
}

func isSecret(name, value string, level suspicion, how link, quoted bool) bool {
	isKey := len(value) >= shortestRandom && !strings.Contains(value, " ") && looksRandom(value)
	switch {
	case isPath(value) && !isBase64(value):
		return false
	case level == maybeKey:
		// An id makes a good cache key or idempotency key, but no variable of the environment.
		return isKey && len(value) >= 16 && (isEnvName(name) || how != beside && !isUUID(value))
	case how == beside:
		return isKey && len(value) >= 16 || level == password && isSetting(name) && isMadeUp(value)
	case how != assigned:
		isNumbered := count(value, isDigit) > 1 && name != "PASS" && len(value) < shortestUnnamed
		return isKey || isMadeUp(value) && (level == password && name != "PASS" && name != "pass" || isNumbered)
	case all(value, isDigit):
		return len(value) >= 6 || level == password && len(value) >= 4
	case quoted:
		return level == password || !strings.Contains(value, " ")
	}
	return isEnvName(name) || isKey || !isVariable(value)
}

// isPlaceholder reports whether a value only stands for a secret, or says that there is none.
func isPlaceholder(value string) bool {
	if strings.Trim(value, "*.…xX0_-") == "" && !all(value, isDigit) || value == "" || strings.HasPrefix(value, mask) || value[0] == ' ' {
		return true
	}
	switch first, rest := value[0], value[1:]; first {
	case '$':
		variable := rest[:skipWhile(rest, 0, isWordByte)]
		return variable == "" || variable == rest && (isEnvName(variable) || count(variable, isDigit) == 0) || variable == "env"
	case '<', '{', '[', '(':
		if len(value) < shortestRandom || !looksRandom(value) {
			return true
		}
	case '#':
		return strings.HasPrefix(rest, "{")
	case '%':
		return len(rest) <= 2 || strings.HasSuffix(rest, "%") || rest[0] == '('
	}
	var buf [longestWord]byte
	switch string(lowerInto(&buf, value)) {
	case "none", "null", "nil", "undefined", "true", "false", "yes", "no", "on", "off", "required", "optional", "redacted", "empty", "unset",
		"string", "str", "bool", "boolean", "int", "number", "bytes", "text", "any", "include", "omit", "same-origin", "read", "write",
		"and", "or", "to", "is", "in", "for", "the", "flag", "option":
		return true
	}
	return strs.HasPrefixFold(value, "your_") || strs.HasPrefixFold(value, "your-")
}

// isCode reports whether an unquoted value is a call, an index or a field.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*!")
	head := value[:skipWhile(value, 0, func(c byte) bool { return isAlnum(c) || c == '_' || c == '.' || c == '?' })]
	if head == "" || isDigit(head[0]) || len(head) >= shortestRandom && looksRandom(head) {
		return false
	}
	isCall := len(head) < len(value) && strings.IndexByte("([<{", value[len(head)]) >= 0 && (len(head) > 2 && count(head, isDigit) == 0 || len(head) > 10 || isTechnical(head))
	isField := strings.Contains(head, ".") && (len(head) < len(value) || !isDigit(head[len(head)-1]))
	return isCall || isField && !strings.ContainsAny(value, "@#$%^")
}

// isVariable reports whether a value reads as the name of a variable, as in connect(password=db_password).
func isVariable(value string) bool {
	if !all(value, func(c byte) bool { return isLetter(c) || c == '_' }) {
		return false
	}
	return strings.Contains(value, "_") || suspect(value) != innocent
}

func isPath(value string) bool {
	for _, start := range [...]string{"/", "./", "../", "~/", "http://", "https://", "urn:", "arn:", "op://"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	return false
}

func isUUID(value string) bool { return len(value) == 36 && strings.Count(value, "-") == 4 }

// isMadeUp reports whether a value is no ordinary word, as a password that a person chose.
func isMadeUp(value string) bool {
	if len(value) < 6 || strings.Contains(value, " ") || isTechnical(value) || count(value, isLetter) == 0 && !all(value, isDigit) {
		return false
	}
	return count(value, isDigit) > 0 || strings.ContainsAny(value[:len(value)-1], "!@#$%^&") || strings.Count(value, "-") >= 3
}

// isTechnical knows the words with a digit in them that are said about secrets.
func isTechnical(value string) bool {
	for _, term := range [...]string{"sha", "base", "utf", "md", "argon", "pbkdf", "aes", "rsa", "oauth", "ed", "hs", "rs", "secp", "uint", "int", "v", "sqlite", "python"} {
		if strs.HasPrefixFold(value, term) && len(value) > len(term) && (isDigit(value[len(term)]) || value[len(term)] == '-') {
			return !looksRandom(value)
		}
	}
	number := skipWhile(value, 0, isDigit) // as in "32-byte"
	return number > 0 && strings.HasPrefix(value[number:], "-") && all(value[number+1:], isLetter)
}
