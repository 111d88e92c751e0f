package insights_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/internal/dev/story"
)

// asks tells one session for each prompt, which comes after some other work.
func (h *home) asks(question string, prompts ...string) *home {
	for _, prompt := range prompts {
		h.keep(h.next().Prompt("Start").Say(question).Prompt(prompt).Say("Right."))
	}
	return h
}

func times(n int, prompts ...string) (list []string) {
	for i := range n {
		list = append(list, prompts[i%len(prompts)])
	}
	return list
}

func TestARepeatedRequestInAnyLanguage(t *testing.T) {
	for change, prompts := range map[string][]string{
		"Read the review comments and answer each one": {
			"Read the review comments and answer each one", "please read the review comments, and answer each one.", "Read the review comments and answer each one", "read review comments and answer each",
		},
		"Summarise the failing jobs of pipeline (as given) for the team": {
			"Summarise the failing jobs of pipeline 17 for the team", "Summarise the failing jobs of pipeline 2044 for the team", "Summarise the failing jobs of pipeline 305 for the team",
			"Summarise the failing jobs of pipeline 9 for the team",
		},
		"检查所有评审意见并逐条回复":              {"检查所有评审意见并逐条回复", "请检查所有评审意见，并逐条回复。", "检查所有评审意见并逐条回复", "检查所有的评审意见并逐条回复"},
		"レビューの指摘を確認して、必要な修正を行ってください": times(4, "レビューの指摘を確認して、必要な修正を行ってください", "レビューの指摘を確認して、必要な修正を行ってください。お願いします"),
		"리뷰 의견을 모두 확인하고 하나씩 답변해줘":    times(4, "리뷰 의견을 모두 확인하고 하나씩 답변해줘"),
		"部署到测试环境":                        times(4, "部署到测试环境"),
		"Lies alle Kommentare im Review": times(3, "Lies alle Kommentare im Review und beantworte jeden einzeln"),
	} {
		onBothHosts(t, func(h *home) {
			file := map[string]string{"claude": ".claude/commands/", "codex": "/SKILL.md"}[h.host]
			s := h.asks("Done.", prompts...).want("repeated-request", change, file)
			if s.Sessions != len(prompts) || s.Minutes == 0 || !strings.Contains(strings.Join(prompts, "\n"), s.Evidence[1].Quote) {
				h.Error(asJSON(s))
			}
		})
	}
}

func TestARequestIsOneHoweverItIsPut(t *testing.T) {
	const rebase = "rebase on main and resolve the conflicts"
	for _, prompts := range [][]string{
		{rebase, rebase + ". Keep our version of the shipping table", "Rename the coupon parser first. Then " + rebase, "yes, " + rebase},
		{"commit, push and open a PR", "commit and push, then open a PR", "ok commit push and create a PR"},
		{"write unit tests for cart.ts and run them", "Write unit tests for invoice.py and run them", "write unit tests for lib/mailer.go and run them"},
		{"请检查PR #12的评论并修复问题", "检查一下 PR 340 的评论，然后修复问题", "帮我检查PR7的评论并修复"},
		{"PR #12 のレビューコメントに対応してください", "PR7のレビューコメントに対応して", "レビューコメントを確認して対応お願いします。PR 340"},
	} {
		newHome(t, "claude").asks("Done.", times(12, prompts...)...).want("repeated-request", "12 times")
	}
}

func TestAWordThatThePersonChoosesIsAnArgument(t *testing.T) {
	const deploy = "deploy the current branch to %s and check the logs"
	newHome(t, "claude").asks("Done.", times(8, fmt.Sprintf(deploy, "staging"), fmt.Sprintf(deploy, "production"))...).
		want("repeated-request", fmt.Sprintf(deploy, "(as given)")+"\n$ARGUMENTS", "/deploy-current")
}

func TestARequestIsSavedForTheHostWhereItIsMostlyTyped(t *testing.T) {
	const request = "Translate the changelog into French and German"
	h := newHome(t, "copilot").asks("Done.", times(4, request)...)
	h.host = "codex"
	h.asks("Done.", request).want("repeated-request", "5 times", ".github/skills/translate-changelog/SKILL.md", "type /translate-changelog")
}

func TestAHeaderOverManyTasksIsNoRequest(t *testing.T) {
	var prompts []string
	for task := range strings.SplitSeq("rename the coupon parser,translate every invoice footer,paginate customer search,encrypt stored webhooks,resize avatar thumbnails", ",") {
		prompts = append(prompts, "Here is a ticket from the shop's backlog: "+task)
	}
	newHome(t, "claude").asks("Done.", prompts...).wantNone()
}

func TestWhatIsNoRepeatedRequest(t *testing.T) {
	for _, prompt := range []string{
		"yes", "commit", "ok, commit and push the changes please", "Yes, that sounds right to me, go ahead", "the limit was reset so continue where you left off",
		"好的，就按照这个方案继续吧", "请帮我提交代码并推送一下", "はい、その方針でお願いします", "変更をコミットしてプッシュしてください", "네 그렇게 계속 진행해 주세요",
		"Ja, bitte mach genau so weiter", "haz commit de los cambios y push por favor", "shop on main via go took some seconds\n❯ make all\nmake: failed",
		"looks good, now commit all of these changes with a good message", "변경 사항 커밋하고 푸시해 주세요", "it still doesn't work, same error as before",
		"thank you very much, that works perfectly now", "还是不行，出现了同样的错误", "ありがとうございます、問題なく動きました",
		"go with your recommended option", "I'm still getting the same error", "변경 사항 커밋하고 푸시해 줘",
		"Implement the following plan:\nAdd a search box to every page of the shop",
	} {
		if list := newHome(t, "claude").asks("Done.", times(9, prompt)...).look().Suggestions; len(list) > 0 {
			t.Errorf("%q: %s", prompt, asJSON(list))
		}
	}
	// No list has these words, but they only ever answer a question.
	for _, question := range []string{"Shall I?", "Let me know how you want to go on."} {
		newHome(t, "claude").asks(question, times(9, "Kyllä kiitos, tee juuri niin")...).wantNone()
	}

	var tasks []string
	for thing := range strings.FieldsSeq("coupon discount shipping currency address weight") {
		tasks = append(tasks, fmt.Sprintf("Add a %s field to the checkout form and the order table", thing))
	}
	newHome(t, "claude").asks("Done.", tasks...).wantNone()
}

func TestARequestThatHasItsCommandIsLeftOut(t *testing.T) {
	h := newHome(t, "claude").inProject().asks("Done.", times(4, "Translate the changelog into French and German")...)
	s := h.want("repeated-request", ".claude/commands/translate-changelog.md", "type /translate-changelog")
	h.write(filepath.Join(h.project, ".claude/commands/translate-changelog.md"), []byte(s.Change))
	h.wantNone()
}

func TestALongRequestIsNotSavedInPart(t *testing.T) {
	long := "Prepare the weekly report. " + strings.Repeat("List every change that customers would notice, with its owner. ", 9)
	newHome(t, "claude").asks("Done.", times(3, long)...).want("repeated-request", "Ask the agent", "Save my whole prompt at line")
}

func TestASecretThatComesAgainIsNotQuoted(t *testing.T) {
	const secret = "plum7Tree4x"
	h := newHome(t, "claude").repeat(3, func(s *story.Story) {
		s.Prompt("Start").Say("What is the database password?").Prompt(secret).Say("Thanks.").Prompt("Never log in with " + secret + " on staging.").Say("Noted.")
	})
	if got := asJSON(h.want("repeated-instruction", "***")); strings.Contains(got, secret) || strings.Contains(h.caches(), secret) {
		t.Error(got)
	}
}
