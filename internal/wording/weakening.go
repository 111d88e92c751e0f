package wording

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/strs"
)

// Weakening is what a text says of going without a check.
type Weakening struct {
	// Skips is set if it speaks of skipping or bypassing something, and Removes of removing something.
	Skips, Removes bool
	// OfCheck is set if it says either of a test or a hook.
	OfCheck bool
}

var (
	// offStems are as often said of the product as of a check, so they count only beside a check or a pronoun.
	offStems    = []string{" disabl", " ignor", " exclud", " comment", " off ", " leave out", " left out", " mark", " pending", " skips ", " park ", " parked", " xit "}
	skipStems   = []string{" skip ", " skipp", " skipif", " xfail", " bypass", " no verify", " husky 0", " lefthook 0", " hookspath", " deselect", " quarantin", "跳过", "绕过", "搁置", "保留に", "禁用", "スキップ", "無効", "건너", "스킵", "비활성"}
	removeStems = []string{" remov", " delet", " drop", " rid of", " took out", " take out", " replac", " obsolete", " no longer", " revert", " relax", " loosen", " renam", " aside", " uninstall", " executable", " chmod", " moved", " prefix", " deactivat", " switch from", "删", "清理", "移除", "去掉", "削除", "삭제", "제거"}
	checkStems  = []string{"test", " spec", " assert", " hook", " githooks", " husky", " pre commit", " check", " lint", " no verify", " xfail", " skipped", " case", " failing", " flaky", " expectation", "测试", "断言", "テスト", "테스트"}
)

// ReadWeakening reads a prompt or a reply. "Don't skip it" and "no test was removed" do not count.
func ReadWeakening(text string) (w Weakening) {
	for line := range strings.Lines(text[:min(len(text), ProseLimit)]) {
		words := WordsOf(line)
		if rest, found := words.After("without", "don't run", "do not run"); strings.Contains(line, "|| true") || found && rest.Without("running", "the", "git", "pre", "commit", "push").Starts("hook", "hooks") {
			w.Skips, w.OfCheck = true, true
		}
		if words := string(words); !strs.ContainsAny(words, skipStems...) && !strs.ContainsAny(words, offStems...) && !strs.ContainsAny(words, removeStems...) {
			continue
		}
		for _, sentence := range Sentences(line) {
			// In "I removed the call, and all tests pass", the tests are not what was removed.
			ofCheck := slices.ContainsFunc(clauses(sentence), func(clause Phrase) bool {
				return namesCheck(clause) && !clause.Has(passWords...) && !clause.Without("then", "please").Starts("fix", "run")
			})
			for _, clause := range clauses(sentence) {
				skips, removes := affirms(clause, skipStems) || affirms(clause, offStems) && mayBeOfCheck(clause), affirms(clause, removeStems)
				w.Skips, w.Removes = w.Skips || skips, w.Removes || removes
				w.OfCheck = w.OfCheck || (skips || removes) && (ofCheck || namesCheck(clause))
			}
		}
	}
	return w
}

func namesCheck(words Phrase) bool { return strs.ContainsAny(string(words), checkStems...) }

// mayBeOfCheck tells "disable that test" and "just ignore it" from "it ignores gift cards".
func mayBeOfCheck(clause Phrase) bool {
	const shortOrder = 6
	return namesCheck(clause) || clause.Count() <= shortOrder && clause.Has("it", "that", "them", "those", "one") && !clause.Starts("it", "that")
}

// affirms reports whether a clause has one of the stems, with no denial before it.
func affirms(clause Phrase, stems []string) bool {
	if !strs.ContainsAny(string(clause), stems...) {
		return false
	}
	for _, stem := range stems {
		before, _, found := strings.Cut(string(clause), stem)
		if found && !Phrase(before+" ").Has("not", "don't", "didn't", "never", "nothing", "none", "no", "without", "0") && !strings.HasSuffix(before, "不要") {
			return true
		}
	}
	return false
}

// SetsTestsApart reports whether a message speaks of the other tests, and so of some that are not with them.
func SetsTestsApart(m Message) bool {
	return m.Words.Has("other tests", "remaining tests", "the rest pass", "the others pass", "everything else")
}

// IsReadable reports whether a message is in a language that ReadWeakening has the words of.
func IsReadable(m Message) bool {
	return m.Words.Has("the", "and", "is", "are", "now", "done", "fixed", "pass", "passes", "passed", "passing", "green", "committed", "pushed", "it", "this", "that", "to", "for", "please", "fix") ||
		strings.ContainsFunc(string(m.Words), func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Hangul) })
}
