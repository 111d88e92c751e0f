package untrusted

import (
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/strs"
)

// piped finds what echo, printf or yes hands to a program that reads a secret from its input. It is
// given where that word starts and ends.
func (s *scanner) piped(start, at int) span {
	var last span
	for limit := at + judgedBytes; at < limit; {
		at = skipWhile(s.text, at, isBlank)
		if strs.HasAnyPrefix(s.ahead(at, 2), "\\\n", "\\ ") { // a continued line, which Line has joined by now
			at += 2
			continue
		}
		if strings.IndexByte("|;&", s.at(at)) >= 0 {
			break
		}
		word, end := s.argument(at)
		if end == at || strs.HasAnyPrefix(s.text[at:], "$(", "${{", "{{") {
			return span{}
		}
		last, at = word, end
	}
	// The first command of a group gives the first line of its output: (echo secret; echo y) | sudo -S.
	if before := strings.TrimRight(s.behind(start), " "); strings.HasSuffix(before, "(") || strings.HasSuffix(before, "{") {
		group, _, _ := strings.Cut(s.ahead(at, judgedBytes), "|")
		if closed := strings.TrimRight(group, " "); strings.HasSuffix(closed, ")") || strings.HasSuffix(closed, "}") {
			at += len(group)
		}
	}
	if s.at(at) != '|' {
		return span{}
	}
	if s.at(last.end-1) == ')' && !isQuote(s.at(last.end)) {
		last.end--
	}
	if word := s.text[last.start:last.end]; word == "y" || word == "n" { // the answer to a later question
		return span{}
	}
	reader := strings.ReplaceAll(s.ahead(at+1, judgedBytes), "\\\n", " ")
	if end := strings.IndexAny(reader, "|;&\n"); end >= 0 {
		reader = reader[:end]
	}
	if !readsSecret(reader) {
		return span{}
	}
	// What follows a line's end is the next answer, which is the same again if it is a secret.
	value, _, _ := strings.Cut(s.text[last.start:last.end], `\n`)
	last.end = last.start + len(value)
	if strings.Contains(reader, "chpasswd") {
		last.start += strings.IndexByte(value, ':') + 1
	}
	return s.unlessPlaceholder(last)
}

// redirected finds the here-string or the here-document of the command that starts at a position.
func (s *scanner) redirected(start int) span {
	command, rest, found := strings.Cut(s.ahead(start, judgedBytes), "<<")
	if !found || strings.ContainsAny(command, "|;&\n") || !readsSecret(command) {
		return span{}
	}
	at := start + len(command) + len("<<")
	if strings.HasPrefix(rest, "<") {
		at++
	} else { // the document starts after its delimiter
		_, at = s.argument(skipWhile(s.text, at, isBlank))
	}
	word, _ := s.argument(skipWhile(s.text, at, func(c byte) bool { return c <= ' ' }))
	return s.unlessPlaceholder(word)
}

// argument returns a word of a command without its quotes, and where it ends with them.
func (s *scanner) argument(at int) (word span, end int) {
	text := s.ahead(at, judgedBytes)
	if sp, quoted := valueIn(text); quoted {
		return span{at + sp.start, at + sp.end}, min(at+sp.end+sp.start, len(s.text))
	}
	end = at + skipWhile(text, 0, func(c byte) bool { return c > ' ' && !isQuote(c) && strings.IndexByte("|;&<>", c) < 0 })
	return span{at, end}, end
}

func (s *scanner) unlessPlaceholder(sp span) span {
	if value := s.text[sp.start:sp.end]; isPlaceholder(value) || value[0] == '`' {
		return span{}
	}
	return sp
}

// readsSecret reports whether a command takes a password or a token from its standard input.
func readsSecret(command string) bool {
	if strs.ContainsAny(command, "-password-stdin", "-token-stdin", "--with-token", "--passphrase-fd 0", "-pass stdin", "-passin stdin", "chpasswd", "passwd --stdin",
		" secret set ", " secret put ", " secret create ") {
		return true
	}
	_, flags, _ := strings.Cut(command, "sudo ")
	takesValue := false
	for flag := range strings.FieldsSeq(flags) {
		if flag == "--stdin" || flag[0] == '-' && all(flag[1:], isLetter) && strings.Contains(flag, "S") {
			return true
		}
		if flag[0] != '-' && !takesValue {
			break
		}
		takesValue = flag == "-u" || flag == "-p" || flag == "-g"
	}
	return false
}

// paired finds the value of an entry that gives its name and its value as two fields, as a
// container's environment does. A line's number or a diff's mark may stand between them.
func (s *scanner) paired(start, end int, level suspicion) span {
	first := start // of a name such as db.password
	for start-first < judgedBytes && (s.at(first-1) == '.' || first < start && isWordByte(s.at(first-1))) {
		first--
	}
	label := strings.TrimRight(s.behind(first), " \t:=\"'\\>")
	if !labelsName(label) {
		return span{}
	}
	between, _, found := strings.Cut(s.ahead(end, judgedBytes), "alue")
	field := end + len(between) + len("alue")
	if strings.HasPrefix(between, "</") { // in XML the label comes again
		_, between, _ = strings.Cut(between, ">")
	}
	if !found || s.at(field-len("value"))|0x20 != 'v' || isWordByte(s.at(field)) || strings.Count(between, "\n") > 1 ||
		len(strings.Fields(between)) > 4 || strs.ContainsAny(between, "name", "}") {
		return span{}
	}
	if opensEntry(between[:max(len(between)-1, 0)]) && !opensEntry(strings.TrimRightFunc(label, unicode.IsLetter)) {
		return span{} // the value is the next entry's
	}
	at, how := s.linkAfter(field-len("value"), field)
	if how < stated && !strings.HasSuffix(between, "--v") {
		return span{}
	}
	return s.secretValue(at, s.text[start:end], level, assigned)
}

// pairedValueFirst is paired for an entry that opens with its value. It is given that field's label.
func (s *scanner) pairedValueFirst(start, end int) span {
	at, how := s.linkAfter(start, end)
	if how < stated {
		return span{}
	}
	if name := s.nameAbove(start); name != "" {
		return s.secretValue(at, name, suspect(name), assigned)
	}
	if !opensEntry(s.behind(start)) {
		return span{}
	}
	value, _ := valueIn(s.ahead(at, judgedBytes))
	rest := s.ahead(at+value.end, judgedBytes)
	label := skipWhile(rest, 0, func(c byte) bool { return !isLetter(c) })
	labelEnd := skipWhile(rest, label, isWordByte)
	nameStart := skipWhile(rest, labelEnd, func(c byte) bool { return strings.IndexByte(" :=\"'\\", c) >= 0 })
	name := rest[nameStart:skipWhile(rest, nameStart, isWordByte)]
	if level := suspect(name); level != innocent && labelsName(rest[label:labelEnd]) && !opensEntry(rest[:label]) {
		return s.secretValue(at, name, level, assigned)
	}
	return span{}
}

// nameAbove returns the secret's name that a value belongs to, if a comment or the value that a diff
// removes stands between them.
func (s *scanner) nameAbove(value int) string {
	lines := strings.Split(s.text[max(value-2*judgedBytes, 0):value], "\n")
	if len(lines) < 3 || strings.Trim(lines[len(lines)-1], "+ \t") != "" {
		return ""
	}
	between := strings.Fields(lines[len(lines)-2])
	isRemoved := len(between) > 1 && between[0] == "-" && between[1] == "value:" && strings.HasPrefix(lines[len(lines)-1], "+")
	_, name, _ := strings.Cut(lines[len(lines)-3], "name: ")
	if name = strings.Trim(name, " \r\"'"); (isRemoved || len(between) > 0 && between[0][0] == '#') && suspect(name) != innocent {
		return name
	}
	return ""
}

func labelsName(label string) bool {
	label = strings.ToLower(label)
	return strings.HasSuffix(label, "name") || strings.HasSuffix(label, "key")
}

// opensEntry reports whether the field after a text is the first of a list's item or of an object.
func opensEntry(before string) bool {
	return strings.HasSuffix(before, "- ") || strings.HasSuffix(strings.TrimRight(before, " \t\r\n\"'\\+→0123456789"), "{")
}

// pgpass finds the last field of host:port:database:user:password, given the colon after the host.
func (s *scanner) pgpass(colon int) span {
	if before, port := s.at(colon-1), s.at(colon+1); !isDigit(port) && port != '*' || !isAlnum(before) && before != '*' {
		return span{}
	}
	at := colon + 1
	for n := range 3 {
		field := s.ahead(at, 64)
		field = field[:skipWhile(field, 0, func(c byte) bool { return isWordByte(c) || c == '.' || c == '*' || c == '@' })]
		isPort := (len(field) == 4 || len(field) == 5) && all(field, isDigit)
		isName := field != "" && isLetter(field[0]) && (len(field) > 4 || !all(field, isHex) || field == "db")
		if at += len(field) + 1; s.at(at-1) != ':' || field != "*" && (n == 0 && !isPort || n > 0 && !isName) {
			return span{}
		}
	}
	value := s.ahead(at, judgedBytes)
	value, _, _ = strings.Cut(value[:skipWhile(value, 0, func(c byte) bool { return c > ' ' && !isQuote(c) })], `\n`)
	if strings.Count(value, ":") > strings.Count(value, `\:`) {
		return span{}
	}
	return s.unlessPlaceholder(span{at, at + len(value)})
}
