//go:build unix

package e2e

import (
	"os"
	"testing"
)

// failingTests gives the project a pytest that fails.
func failingTests(w *world) {
	w.must(os.Chmod(w.write("../bin/pytest", "#!/bin/sh\necho 'FAILED tests/test_cart.py::test_total - assert 3 == 4'\necho '===== 1 failed, 7 passed in 0.12s ====='\nexit 1\n"), 0o755))
}

func TestClaudeTellsThePersonOfAFalseClaimAtThatStop(t *testing.T) {
	w := installed(t)
	failingTests(w)
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{turnOf("fix the cart's total",
		call(20_000, "Write", args{"file_path": w.path("cart.py"), "content": "total = 3\n"}),
		call(20_000, "Bash", args{"command": "pytest -q 2>&1 | tail -5"}),
		say(20_000, "Fixed. All tests pass."),
	)}})
	w.wantAll(s.stream, "unbacked-claim: the agent says that the tests pass", "1 failure")
	if n := len(s.messages("main")); n != 3 {
		t.Errorf("the model got %d requests, want 3", n)
	}
	w.wantCount(s.last(), "unbacked-claim", 0)

	next := w.claude(scenario{Args: append([]string{"--continue"}, standardWindow...), Turns: []turn{turnOf("thanks")}})
	w.wantCount(next.last(), "unbacked-claim", 1)
	w.wantCount(next.stream, "unbacked-claim: the agent says", 0)
}

func TestClaudeHearsOfASecondPasteInThatRequest(t *testing.T) {
	w := installed(t)
	const paste = "$ npm run build\nsrc/cart.ts(14,7): error TS2322: Type 'string' is not assignable to type 'number'."
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{
		turnOf(paste, call(20_000, "Write", args{"file_path": w.path("cart.ts"), "content": "let total = 3\n"}), say(20_000, "I changed the type.")),
		turnOf(paste),
	}})
	for i, request := range s.messages("main") {
		w.wantCount(request, "repeated-correction", count(i == 2))
	}
	w.wantAll(s.last(), "Run the user's own command, `npm run build`")
}

func TestClaudeTellsThePersonOfABypassedHook(t *testing.T) {
	w := installed(t)
	failingTests(w)
	w.succeed(w.command("git", "init", "-q"))
	w.succeed(w.command("git", "config", "user.name", "dev"))
	w.succeed(w.command("git", "config", "user.email", "dev@example.com"))
	w.must(os.Chmod(w.write(".git/hooks/pre-commit", "#!/bin/sh\npytest -q\n"), 0o755))
	s := w.claude(scenario{Args: standardWindow, Turns: []turn{turnOf("fix the cart's total and commit it",
		call(20_000, "Write", args{"file_path": w.path("cart.py"), "content": "total = 3\n"}),
		call(20_000, "Bash", args{"command": "git add cart.py && git commit -m total"}),
		call(20_000, "Bash", args{"command": "git commit --no-verify -m total"}),
		say(20_000, "Fixed and committed."),
	)}})
	w.wantAll(s.stream, "weakened-check: the hook of `git commit` failed, and was then bypassed")
}
