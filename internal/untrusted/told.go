package untrusted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// LearnTold takes in a password that the person gives in a sentence, in any of the languages that a
// question is read in: "the password for staging is …", "use … as the password", "密码：…".
func (k *Known) LearnTold(prompt string) {
	const longestPrompt, mostBefore, mostAfter = 2000, 6, 3
	if prompt = prompt[:min(len(prompt), longestPrompt)]; !namesPassword(prompt) {
		return
	}
	// A colon at a line's end leads on to the next line.
	for line := range strings.Lines(strings.NewReplacer(":\n", ": ", "：\n", "：", ". ", "\n", "。", "\n").Replace(prompt)) {
		words := splitAtScripts(line)
		for i, word := range words {
			value := bareWord(word)
			if !isChosen(value) || namesPassword(value) {
				continue
			}
			before, after := words[max(i-mostBefore, 0):i], words[i+1:min(i+1+mostAfter, len(words))]
			// A word such as "python312" needs the grammar to point to it, where "Tr0ub4dor!" does not.
			unlikeAWord := count(value, isUpper) > 0 && count(value, isLower) > 0 && count(value, isDigit) > 0 || strings.ContainsAny(value[1:], "!@#$%^&")
			if meansPassword(before) && (unlikeAWord || leadsToValue(words[i-1])) || unlikeAWord && meansPassword(after) {
				k.add(value, false)
			}
		}
	}
}

func namesPassword(text string) bool {
	return strs.ContainsAnyFold(text, "password", "passphrase", "creds ", "credentials") || strs.ContainsAnyFold(text, otherPasswords()...)
}

// meansPassword is false for "the password policy", where the word only says what kind.
func meansPassword(words []string) bool {
	at := slices.IndexFunc(words, namesPassword)
	if at < 0 {
		return namesPassword(strings.Join(words, " ")) // in some languages it is several words
	}
	isBare := all(words[at], isLetter) && strs.ContainsAnyFold(words[at], "password", "passphrase")
	return !isBare || at+1 == len(words) || endsNoun(strings.ToLower(words[at+1]))
}

func leadsToValue(word string) bool {
	last, _ := utf8.DecodeLastRuneInString(word)
	return introduces(word) || word == "to" || strings.ContainsRune("：是为為は는은", last)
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
