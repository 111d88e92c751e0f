package untrusted

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// An Ask says how plainly a message asks for a secret.
type Ask uint8

const (
	notAsked Ask = iota
	// askedAbout is a question such as "Do you have the password?". Only a word that looks made up is one.
	askedAbout
	// askedFor is a question such as "What is the password?", to which any single word is the answer.
	askedFor
	// askedForPhrase is the same for a secret that may have several words.
	askedForPhrase
)

// AskIn reads the end of a message, where a question stands if there is one.
func AskIn(message string) (ask Ask) {
	const end = 2000
	rest := strings.ToLower(message[max(len(message)-end, 0):])
	for rest != "" {
		size := len(rest)
		if i := strings.IndexAny(rest, "?\n"); i >= 0 {
			size = i + 1
		}
		if i := strings.Index(rest[:size], ". "); i >= 0 {
			size = i + len(". ")
		}
		ask, rest = max(ask, askInSentence(rest[:size])), rest[size:]
	}
	return ask
}

func askInSentence(sentence string) Ask {
	isQuestion := strs.ContainsAny(sentence, "?", "？") || strings.HasSuffix(strings.TrimRight(sentence, "* \n"), ":")
	if strs.ContainsAny(sentence, "passwort", "kennwort", "wachtwoord", "contraseña", "mot de passe", "senha", "hasło", "şifre",
		"парол", "密码", "密碼", "パスワード", "비밀번호") {
		return askedAbout
	}
	if !strs.ContainsAny(sentence, "pass", "token", "secret", "key", "pin", "credential") {
		return notAsked
	}
	words := strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	wantsValue := has("enter", "provide", "paste", "give", "tell", "send", "share", "type", "need") ||
		isQuestion && (len(words) == 1 || has("what", "which") || has("can", "may", "could") && has("have", "get"))
	for i, word := range words {
		isSecret := word == "pin" || word != "pass" && word != "auth" && suspectWord([]byte(word), words[max(i-1, 0)]) >= issuedKey
		switch {
		case !isSecret || i+1 < len(words) && !endsNoun(words[i+1]):
		case has("where", "how", "why") || !wantsValue && !strings.HasSuffix(strings.TrimSpace(sentence), word+":"):
			if isQuestion {
				return askedAbout
			}
		case word == "passphrase":
			return askedForPhrase
		case suspect(word) == password || word == "pin":
			return askedFor
		default: // what a machine issues is never a plain word
			return askedAbout
		}
	}
	return notAsked
}

// endsNoun is false for a word that makes the one before it say what kind, as in "password policy".
func endsNoun(next string) bool {
	switch next {
	case "for", "of", "to", "on", "in", "at", "from", "with", "so", "and", "or", "is", "was", "be", "that", "i", "you", "we", "it",
		"do", "does", "did", "should", "shall", "would", "will", "can", "please", "here", "below", "again", "now", "then", "before", "if", "when":
		return true
	}
	return false
}

// LearnAnswer takes in what the person replied to a message that may have asked for a secret.
func (k *Known) LearnAnswer(ask Ask, answer string) {
	if ask == notAsked {
		return
	}
	// The secret often comes first, and what to do with it after.
	const longestOpening, longestAnswer = 80, 400
	if opening := firstSentence(answer); opening != answer && len(opening) <= longestOpening {
		k.learnAnswer(ask, opening)
	}
	if len(answer) <= longestAnswer {
		k.learnAnswer(ask, answer)
	}
}

func firstSentence(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	text, _, _ = strings.Cut(text, ". ")
	return text
}

func (k *Known) learnAnswer(ask Ask, answer string) {
	// The words of a script with no blanks stand right against the secret.
	words := strings.FieldsFunc(answer, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x2e80 })
	for i, word := range words {
		bare := strings.Trim(strings.TrimRight(word, ".,;"), "\"'`")
		s := scanner{text: bare}
		isAlone := len(words) == 1 || i == len(words)-1 && introduces(words[i-1]) && (len(words) <= 3 || suspect(words[i-2]) == password)
		switch {
		case utf8.RuneCountInString(bare) < headSize || isPlaceholder(bare) || isPath(bare) || isReply(bare) || isFileName(bare):
		case isEnvName(bare) && strings.Contains(bare, "_") && all(bare, isWordByte):
		case len(words) > 3 && !isAlone && all(bare, func(c byte) bool { return isLower(c) || c == '-' }): // a name in a sentence
		case isMadeUp(bare), len(bare) >= shortestRandom && looksRandom(bare),
			ask >= askedFor && isAlone && (all(bare, isDigit) || !s.isOrdinary(span{0, len(bare)})):
			k.add(bare, false)
		}
	}
	phrase := strings.Trim(strings.TrimSpace(answer), "\"'`")
	isQuoted := len(phrase)+2 == len(strings.TrimSpace(answer))
	if len(words) > 2 && (ask == askedForPhrase && !slices.ContainsFunc(words, isReply) || ask >= askedFor && isQuoted) {
		k.add(phrase, false)
	}
}

func introduces(word string) bool {
	return strings.HasSuffix(word, ":") || slices.Contains([]string{"is", "it's", "it’s", "its", "use"}, strings.ToLower(word))
}

// isReply knows the words with which a person puts a question off.
func isReply(word string) bool {
	switch strings.ToLower(strings.TrimRight(word, "!?.,")) {
	case "i", "it", "the", "no", "not", "okay", "sure", "yeah", "nope", "done", "skip", "stop", "wait", "later", "cancel", "continue", "proceed",
		"retry", "same", "blank", "nothing", "dunno", "what", "thanks", "nevermind", "unchanged", "generate", "random", "whatever", "there",
		"sorry", "hmm", "oops", "right", "good", "great", "fine":
		return true
	}
	return false
}

func isFileName(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot >= 0 && all(word[dot+1:], isLower) && (dot == 0 || len(word)-dot <= len(".yaml")) &&
		all(word, func(c byte) bool { return isWordByte(c) || c == '.' || c == '/' })
}
