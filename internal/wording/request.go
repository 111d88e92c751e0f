package wording

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sessionhealth/internal/plumbing/strs"
)

// These are the words for going on, for agreeing and for committing in the commoner languages. Any
// other language has only the length of a prompt to tell a go-ahead from a request.
const (
	goOnWords Phrase = " continue proceed resume weiter weitermachen fortfahren continúa continua continuar continuez sigue adelante prosiga prossiga procedi " +
		"продолжай продолжи продолжайте "
	assentWords Phrase = " yes yeah yep sure ja sí si sì oui sim да давай vale "
	choreWords  Phrase = " bitte mach das die und änderungen por favor haz faça faz fais fai los las les as le y e et de cambios alterações modifications modifiche " +
		"s'il te vous plaît committe committen pushe pushen pousse пожалуйста сделай и изменения коммит закоммить запушь " //nolint:misspell // German
	// stepWords are routine by themselves, but a chain of them is what a command is for.
	stepWords Phrase = " tests commit push pr merge "
	// remarkWords make up thanks and "it still fails", which are typed often and ask for nothing that could be saved.
	remarkWords Phrase = " of my i is it's that's very much so nice job message work works worked working perfectly " +
		"i'm getting seeing your recommended recommendation option still not doesn't didn't does did isn't fails failing broken same error problem as before "
)

var (
	unspacedGoOn   = []string{"继续", "繼續", "続け", "続き", "進め", "계속", "진행"}
	unspacedAssent = []string{"好的", "是的", "可以", "はい", "네 ", "좋아", "응 ", "谢谢", "謝謝", "ありがとう", "감사", "还是", "還是", "まだ", "아직"}
	unspacedChores = []string{
		"提交", "推送", "代码", "代碼", "更改", "修改", "コミット", "プッシュ", "変更", "커밋", "푸시", "변경", "사항",
	}
	// withoutCourtesy takes out what a person puts in one time and not the next.
	withoutCourtesy = strings.NewReplacer(
		"帮我", "", "幫我", "", "一下", "", "然后", " ", "然後", " ", "请", "", "請", "", "并", " ", "並", " ",
		"ください", "", "お願いします", "", "して", "", "해주세요", "", "해 주세요", "", "해 줘", "", "주세요", "", "해줘", "", "하고", "",
	).Replace
)

// Request is a prompt, read once for comparing with others. It needs no knowledge of its language.
type Request struct {
	// Terms are its words, or pairs of characters in a script with no blanks, in sorted order. They
	// leave out numbers, paths and addresses, which would be a command's arguments.
	Terms []Term
	// Words is its length, in words or their like, and Own is that less the routine ones.
	Words, Own int
	// Routine is set if it is a go-ahead or an order to commit.
	Routine bool
	weight  int
}

// Term is a part of a request. A short word counts for little, as it seldom says what is wanted.
type Term struct {
	Text   string
	Weight int
}

// ReadRequest reads what a person typed.
func ReadRequest(text string) Request {
	const shortRequest, fewestOwn, chain = 10, 2, 3
	words := WordsOf(withoutArguments(text))
	r := Request{Terms: termsOf(Phrase(withoutCourtesy(string(words)))), Words: lengthOf(string(words))}
	for _, t := range r.Terms {
		r.weight += t.Weight
	}
	own, goesOn := "", false
	for word := range strings.FieldsSeq(string(words)) {
		goesOn = goesOn || goOnWords.holds(word)
		if !routineWords.holds(word) && !choreWords.holds(word) && !assentWords.holds(word) && !remarkWords.holds(word) {
			own += " " + word
		}
	}
	first, _, _ := strings.Cut(string(words[1:]), " ")
	goesOn = goesOn || assentWords.holds(first) || words.Has("go ahead", "keep going", "carry on")
	if len(own) > utf8.RuneCountInString(own) {
		goesOn = goesOn || strs.ContainsAny(own, unspacedGoOn...) || strs.HasAnyPrefix(own[1:], unspacedAssent...)
		own = withoutCourtesy(own)
		for _, chore := range unspacedChores {
			own = strings.ReplaceAll(own, chore, "")
		}
	}
	r.Own = lengthOf(own)
	if steps := slices.DeleteFunc(strings.Fields(string(stepWords)), func(step string) bool { return !words.holds(step) }); len(steps) >= chain {
		r.Own += len(steps)
	}
	r.Routine = goesOn && r.Words <= shortRequest || r.Own < fewestOwn
	return r
}

func (p Phrase) holds(word string) bool { return strs.HasWord(string(p), word) }

func withoutArguments(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), IsArgument), " ")
}

// IsArgument reports whether a word is a number, an id, a file's name, a path or an address.
func IsArgument(word string) bool {
	return strings.ContainsAny(strings.Trim(word, "."), `./\0123456789`) && len(word) == utf8.RuneCountInString(word)
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// lengthOf counts words. Where there are no blanks, a word is about two Han characters or four others.
func lengthOf(words string) int {
	quarters, inWord := 0, false
	for _, r := range words {
		switch {
		case isUnspaced(r) && unicode.Is(unicode.Han, r):
			quarters, inWord = quarters+2, false
		case isUnspaced(r):
			quarters, inWord = quarters+1, false
		case r != ' ' && !inWord:
			quarters, inWord = quarters+4, true
		case r == ' ':
			inWord = false
		}
	}
	return (quarters + 2) / 4
}

func termsOf(words Phrase) (terms []Term) {
	const stem, heaviest, pair = 5, 8, 3
	for word := range strings.FieldsSeq(string(words)) {
		for runes := []rune(word); len(runes) > 0; {
			// Korean has blanks, but its words take many endings.
			inPairs := func(r rune) bool { return isUnspaced(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Hangul, r) }
			end := slices.IndexFunc(runes, func(r rune) bool { return inPairs(r) != inPairs(runes[0]) })
			if end < 0 {
				end = len(runes)
			}
			if run := strings.TrimRight(string(runes[:end]), "0123456789"); inPairs(runes[0]) {
				for i := range end - 1 {
					terms = append(terms, Term{string(runes[i : i+2]), pair})
				}
			} else if routineWords.holds(run) && !stepWords.holds(run) {
				terms = append(terms, Term{run, 1})
			} else if run != "" {
				size := utf8.RuneCountInString(run)
				terms = append(terms, Term{strings.TrimSuffix(string(runes[:min(size, stem)]), "s"), min(size, heaviest)})
			}
			runes = runes[end:]
		}
	}
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Or(strings.Compare(a.Text, b.Text), a.Weight-b.Weight) })
	return slices.CompactFunc(terms, func(a, b Term) bool { return a.Text == b.Text })
}

// Likeness grades how much two requests have in common.
type Likeness int

// The grades. Two requests are only Alike if each has words of its own, as they may then be one
// form of words for two tasks.
const (
	Unlike Likeness = iota
	Alike
	Same
)

// Compare says how like another request this one is.
func (r *Request) Compare(other *Request) Likeness {
	const alike, same, trifle = 70, 90, 4 // two percentages, and a weight
	mine, theirs := r.shared(other)
	switch shared := r.percentOfBoth(other, mine+theirs); {
	case shared < alike:
		return Unlike
	case shared >= same, min(r.weight-mine, other.weight-theirs) < trifle:
		return Same
	}
	return Alike
}

// Shares returns how much of two texts they have in common, in percent.
func (r *Request) Shares(other *Request) int {
	mine, theirs := r.shared(other)
	return r.percentOfBoth(other, mine+theirs)
}

func (r *Request) percentOfBoth(other *Request, weight int) int {
	return 100 * weight / max(r.weight+other.weight, 1)
}

// IsIn reports whether another request has most of this one, with a clause or two added at most.
func (r *Request) IsIn(other *Request) bool {
	const most, longer = 70, 3 // a percentage, and a factor
	mine, _ := r.shared(other)
	return 100*mine >= most*r.weight && other.weight <= longer*r.weight
}

// shared weighs the terms that two requests have in common, as each has them.
func (r *Request) shared(other *Request) (mine, theirs int) {
	for a, b := r.Terms, other.Terms; len(a) > 0 && len(b) > 0; {
		order := strings.Compare(a[0].Text, b[0].Text)
		if order == 0 {
			mine, theirs = mine+a[0].Weight, theirs+b[0].Weight
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return mine, theirs
}

// KeyWords returns the words of a request that could name it, in their order. They are all ASCII.
func KeyWords(text string) (found []string) {
	notLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	isBreak := func(r rune) bool { return r == ' ' || isUnspaced(r) }
	for word := range strings.FieldsFuncSeq(string(WordsOf(withoutArguments(text))), isBreak) {
		if len(word) > 3 && !strings.ContainsFunc(word, notLetter) && !routineWords.holds(word) && !choreWords.holds(word) && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}
