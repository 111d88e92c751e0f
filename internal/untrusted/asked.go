package untrusted

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// firstUnspaced is where the Chinese, Japanese and Korean scripts start.
const firstUnspaced = 0x2e80

// An Ask says how plainly a message asks for a secret.
type Ask uint8

const (
	notAsked Ask = iota
	// AskedNear is a question beside a word for a secret, or one that was asked a turn or two ago. Only
	// a word that looks made up, and that stands nearly alone, is one.
	AskedNear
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
	rest := message[max(len(message)-end, 0):]
	// One look at the whole spares nearly every message a look at each sentence in each language.
	otherLanguage := strs.ContainsAnyFold(rest, otherPasswords()...)
	if !otherLanguage && !namesSecret(rest) {
		return notAsked
	}
	rest = strings.ToLower(rest)
	if strs.ContainsAny(rest, "password", "passphrase") && strs.ContainsAny(rest, "?", "？") {
		ask = AskedNear
	}
	opening := "" // of a list, as in "Please provide:"
	for rest != "" {
		size := len(rest)
		if i := strings.IndexAny(rest, "?\n"); i >= 0 {
			size = i + 1
		}
		if i := strings.Index(rest[:size], ". "); i >= 0 {
			size = i + len(". ")
		}
		sentence := rest[:size]
		ask, rest = max(ask, askInSentence(sentence, otherLanguage)), rest[size:]
		const longestItem = 40
		if strings.HasSuffix(sentence, ":\n") {
			opening = sentence
		} else if opening != "" && size <= longestItem {
			ask = max(ask, min(askInSentence(opening+sentence, otherLanguage), askedAbout))
		}
	}
	return ask
}

func namesSecret(text string) bool {
	return strs.ContainsAnyFold(text, "pass", "token", "secret", "key", "pin", "credential")
}

func askInSentence(sentence string, otherLanguage bool) Ask {
	if otherLanguage {
		if ask := askInOtherLanguage(sentence); ask != notAsked {
			return ask
		}
	}
	if !namesSecret(sentence) {
		return notAsked
	}
	isQuestion := strs.ContainsAny(sentence, "?", "？") || strings.HasSuffix(strings.TrimRight(sentence, "* \n"), ":")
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

// otherLanguages has, for each, its words for a password and those with which one asks for a value.
// Either may be part of a longer word.
var otherLanguages = [...]struct{ password, asking []string }{
	{[]string{"passwort", "kennwort"}, []string{"lautet", "was ist", "welches", "gib ", "geben", "brauche", "benötige", "nenne"}},
	{[]string{"wachtwoord"}, []string{"wat is", "welk", "geef", "voer", "nodig"}},
	{[]string{"contraseña"}, []string{"cuál", "qué contraseña", "introdu", "ingres", "dime", "dame", "proporciona", "necesito"}},
	{[]string{"senha", "palavra-passe"}, []string{"qual ", "digite", "informe", "forneça", "preciso"}},
	{[]string{"mot de passe"}, []string{"quel ", "saisi", "entrez", "donne", "fourni", "besoin"}},
	{[]string{"la password"}, []string{"qual è", "qual'è", "inserisci", "dammi", "fornisci", "serve la"}},
	{[]string{"hasło", "hasła"}, []string{"jakie ", "podaj", "potrzebuję"}},
	{[]string{"şifre", "parola"}, []string{"nedir", "girin", "paylaş"}},
	{[]string{"kata sandi"}, []string{"apa ", "masukkan", "berikan"}},
	{[]string{"mật khẩu"}, []string{"là gì", "cung cấp", "vui lòng nhập"}},
	{[]string{"парол"}, []string{"какой", "каков", "який", "введ", "укаж", "пришли", "подскаж", "нужен"}},
	{[]string{"密码", "密碼", "口令"}, []string{"是什么", "是什麼", "是多少", "请提供", "請提供", "请输入", "請輸入", "告诉", "告訴"}},
	{[]string{"パスワード"}, []string{"は何", "は？", "教えて", "入力してください"}},
	{[]string{"비밀번호", "패스워드", "암호"}, []string{"무엇", "뭐", "뭔가", "알려", "입력해"}},
	{[]string{"كلمة المرور", "كلمة مرور", "كلمة السر", "رمز عبور"}, []string{"ما هي", "أدخل", "چیست"}},
	{[]string{"पासवर्ड"}, []string{"क्या है", "बताए", "दर्ज"}},
	{[]string{"รหัสผ่าน"}, []string{"อะไร", "กรุณา"}},
}

var otherPasswords = sync.OnceValue(func() (words []string) {
	for _, language := range otherLanguages {
		for _, word := range language.password {
			words = append(words, word)
			// The search knows the capitals of ASCII alone.
			if first, size := utf8.DecodeRuneInString(word); len(word) > utf8.RuneCountInString(word) && unicode.IsLower(first) {
				words = append(words, string(unicode.ToUpper(first))+word[size:], strings.ToUpper(word))
			}
		}
	}
	return words
})

func askInOtherLanguage(sentence string) Ask {
	for _, language := range otherLanguages {
		if !strs.ContainsAny(sentence, language.password...) {
			continue
		}
		// A question about how passwords are kept is answered with a name, such as bcrypt.
		isAboutMethod := strs.ContainsAny(sentence, "hash", "hach", "algo", "хеш", "хэш", "哈希", "算法", "加密", "ハッシュ", "해시", "암호화")
		isLabel := slices.Contains(language.password, strings.Trim(sentence, " \n*¿?？:："))
		if isLabel || !isAboutMethod && strs.ContainsAny(sentence, language.asking...) {
			return askedFor
		}
		return askedAbout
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
	if clause, _, _ := strings.Cut(text, ", "); strings.Contains(clause, " ") { // one word would be "Actually"
		return clause
	}
	return text
}

func (k *Known) learnAnswer(ask Ask, answer string) {
	// The words of a script with no blanks stand right against the secret.
	words := strings.FieldsFunc(answer, func(r rune) bool { return unicode.IsSpace(r) || r >= firstUnspaced })
	for i, word := range words {
		bare := bareWord(word)
		s := scanner{text: bare}
		isAlone := len(words) == 1 || i == len(words)-1 && introduces(words[i-1]) && (len(words) <= 3 || suspect(words[i-2]) == password || strings.EqualFold(words[i-2], "it"))
		switch {
		case utf8.RuneCountInString(bare) < headSize || isPlaceholder(bare) || isPath(bare) || isReply(bare) || isFileName(bare):
		case isEnvName(bare) && strings.Contains(bare, "_") && all(bare, isWordByte):
		case len(words) > 3 && !isAlone && all(bare, func(c byte) bool { return isLower(c) || c == '-' }): // a name in a sentence
		case ask == AskedNear && !isAlone, isName(bare) && (ask < askedFor || !isAlone || i == 2 && !strings.EqualFold(words[0], "it") && suspect(words[0]) != password):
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

// bareWord takes off the punctuation and the quotes that a sentence puts around a word.
func bareWord(word string) string { return strings.Trim(strings.TrimRight(word, ".,;"), "\"'`") }

func introduces(word string) bool {
	return strings.HasSuffix(word, ":") || slices.Contains([]string{"is", "it's", "it’s", "its", "use", "try", "ist", "lautet", "es", "est", "c'est", "é", "è", "это"}, strings.ToLower(word))
}

// isName recognises what has digits or marks and is seldom chosen as a password: gpt-4o, pg-stage-01,
// test_login_v2, OPS-4821 and @maria.
func isName(word string) bool {
	if key, number, found := strings.Cut(word, "-"); found && key != "" && all(key, isUpper) && all(number, isDigit) {
		return true
	}
	parts := strings.FieldsFunc(strings.TrimPrefix(word, "@"), func(r rune) bool { return r == '-' || r == '_' })
	isPart := func(part string) bool { return all(part, isLower) || len(part) <= 2 && all(part, isAlnum) }
	return (len(parts) > 1 || word[0] == '@') && len(parts) <= 3 && !slices.ContainsFunc(parts, func(part string) bool { return !isPart(part) }) ||
		strings.EqualFold(word, "1password")
}

// isReply knows the words with which a person puts a question off.
func isReply(word string) bool {
	switch strings.ToLower(strings.TrimRight(word, "!?.,")) {
	case "i", "it", "the", "no", "not", "okay", "sure", "yeah", "nope", "done", "skip", "stop", "wait", "later", "cancel", "continue", "proceed",
		"retry", "same", "blank", "nothing", "dunno", "what", "thanks", "nevermind", "unchanged", "generate", "random", "whatever", "there",
		"sorry", "hmm", "oops", "right", "good", "great", "fine",
		"weiter", "nein", "keins", "später", "continúa", "continua", "sigue", "ninguna", "nenhuma", "aucun", "nessuna", "продолжай", "дальше", "пропусти", "пустой":
		return true
	}
	return false
}

func isFileName(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot >= 0 && all(word[dot+1:], isLower) && (dot == 0 || len(word)-dot <= len(".yaml")) &&
		all(word, func(c byte) bool { return isWordByte(c) || c == '.' || c == '/' })
}
