package untrusted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// LearnTold takes in a password that the person gives in a sentence, in any of the languages that a
// question is read in: "the password for staging is …", "change the password to …", "密码：…".
func (k *Known) LearnTold(prompt string) {
	const longestPrompt, mostBetween = 2000, 6
	prompt = prompt[:min(len(prompt), longestPrompt)]
	namesPassword := func(text string) bool {
		return strs.ContainsAnyFold(text, "password", "passphrase") || strs.ContainsAnyFold(text, otherPasswords()...)
	}
	if !namesPassword(prompt) {
		return
	}
	for line := range strings.Lines(prompt) {
		words := splitAtScripts(line)
		for i := 1; i < len(words); i++ {
			value, link := strings.Trim(strings.TrimRight(words[i], ".,;"), "\"'`"), words[i-1]
			last, _ := utf8.DecodeLastRuneInString(link)
			if !introduces(link) && link != "to" && !strings.ContainsRune("：是为為は는은", last) || !isChosen(value) {
				continue
			}
			before := words[max(i-mostBetween, 0):i]
			at := slices.IndexFunc(before, namesPassword)
			// In "the password policy is v2-strict", the word only says what kind.
			if at >= 0 && (at+2 >= len(before) || endsNoun(before[at+1]) || !strs.ContainsAnyFold(before[at], "password", "passphrase")) &&
				!slices.ContainsFunc(before[at:len(before)-1], func(word string) bool { return strings.ContainsAny(word[len(word)-1:], ".,;?") }) {
				k.add(value, false)
			}
		}
	}
}

// isChosen reports whether a word could be a password, and hardly anything else.
func isChosen(word string) bool {
	isASCII := len(word) == utf8.RuneCountInString(word)
	return isASCII && isMadeUp(word) && count(word, isLetter) > 0 && !isName(word) && !isPlaceholder(word) && !isCode(word) && !isFileName(word) &&
		!strings.ContainsAny(word, "/=") && (!isEnvName(word) || !strings.Contains(word, "_"))
}

// splitAtScripts splits at blanks, and where a script with no blanks meets another.
func splitAtScripts(text string) (words []string) {
	for field := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(r rune) bool { return r >= firstUnspaced != (first >= firstUnspaced) })
			if end < 0 {
				end = len(field)
			}
			words, field = append(words, field[:end]), field[end:]
		}
	}
	return words
}

// PrintsSecret reports whether a command does nothing but print a secret.
func PrintsSecret(command string) bool {
	words := strings.Fields(command[:min(len(command), judgedBytes)])
	switch {
	case len(words) < 2 || strs.ContainsAny(command, ";", "&&", "\n"):
		return false
	case strings.Contains(command, "|"):
		return strings.Contains(command, " secret") && strs.ContainsAny(words[len(words)-2]+" "+words[len(words)-1], "base64 -d", "base64 --decode")
	}
	program, name := words[len(words)-2], strings.Trim(words[len(words)-1], `"'{}`)
	variable, expands := strings.CutPrefix(name, "$")
	return (program == "printenv" || program == "echo" && expands) && suspect(strings.TrimPrefix(variable, "{")) >= issuedKey
}

// LearnPrinted takes in the output of such a command.
func (k *Known) LearnPrinted(output string) {
	value := strings.TrimSpace(output)
	if s := (scanner{text: value}); len(value) >= shortestKnown && all(value, isUnquoted) && !isPlaceholder(value) && !s.isOrdinary(span{0, len(value)}) {
		k.add(value, false)
	}
}
