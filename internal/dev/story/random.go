package story

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Work tells one more turn of an ordinary long session. The mix follows real sessions: about
// a dozen calls a turn, 11 KB of lines a call, one call in twenty failing, a sixth of the
// bytes in lines that never reach the model, and a compaction whenever the context is full.
func (s *Story) Work(r *rand.Rand) *Story {
	file := func() string { return fmt.Sprintf("pkg%d/file%d.go", r.IntN(6), r.IntN(8)) }
	s.Prompt([]string{
		"continue", "It still fails with the same error.", "Now do " + file() + ", and never change its exported names.",
		"Have a look at " + file() + " and tidy it up. " + prose(r, 30), "Add a test for " + file() + ". " + prose(r, 8),
	}[r.IntN(5)])
	for range 2 + r.IntN(22) {
		if s.tokens > 160_000 {
			s.Compact("auto")
		}
		if r.IntN(3) == 0 {
			s.Think(prose(r, 150))
		}
		if r.IntN(2) == 0 {
			s.Say("Let me look at the next part. " + prose(r, 20))
		}
		s.act(r, file())
		if r.IntN(8) == 0 {
			s.And().act(r, file())
		}
		s.Bookkeeping("progress", code(r, 1+r.IntN(30)))
		if r.IntN(2) == 0 {
			s.Attach("hook_success", "hookName", "PostToolUse:Bash", "content", "", "stdout", prose(r, 60))
		}
	}
	return s.Say(fmt.Sprintf("Fixed. I chose approach %d because it needs no lock.\n\n%s\n\nNext steps:\n- Check %s\n- Update the docs", r.IntN(99), prose(r, 200), file()))
}

func (s *Story) act(r *rand.Rand, file string) {
	switch n := r.IntN(100); {
	case n < 2:
		s.Edit(file, code(r, 3)).Misses()
	case n < 5:
		s.Bash("go test ./...").Fails(fmt.Sprintf("--- FAIL: TestCase%d (0.01s)\n    case_test.go:%d: wrong total\nFAIL", r.IntN(2), r.IntN(99)))
	case n < 6:
		s.Bash("rm -r build").Rejected()
	case n < 15:
		s.Bash("go test ./... 2>&1 | tail -40").Returns(strings.Repeat("ok  \tshop/pkg\t0.021s\n", 1+r.IntN(30)))
	case n < 50:
		s.Bash(fmt.Sprintf("cd %s && grep -rn \"item%d\" %s | head -50", Dir, r.IntN(999), file)).Returns(code(r, 1+r.IntN(50)))
	case n < 75:
		s.Read(file).Returns(code(r, 10+r.IntN(260)))
	default:
		s.Edit(file, code(r, 1+r.IntN(30)))
	}
}

var vocabulary = strings.Fields("the a of to and in is that it for with on as this by from cart order price total cache request handler value list returns reads when each")

func prose(r *rand.Rand, words int) string {
	var b strings.Builder
	for i := range 1 + r.IntN(2*words) {
		b.WriteString(vocabulary[r.IntN(len(vocabulary))])
		if i%14 == 13 {
			b.WriteByte('.')
		}
		b.WriteByte(' ')
	}
	return b.String()
}

func code(r *rand.Rand, lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "%d\t\tif v := item%d[\"%s\"]; v > %d { return v }\n", i+1, r.IntN(999), vocabulary[r.IntN(len(vocabulary))], r.IntN(99))
	}
	return b.String()
}
