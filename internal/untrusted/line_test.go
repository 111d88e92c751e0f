package untrusted

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSecretsAreMasked(t *testing.T) {
	for text, secret := range map[string]string{
		"export OPENAI_API_KEY=hunter2 && run":                   "hunter2",
		`curl -H "Authorization: Bearer abcdefgh" example.test`:  "abcdefgh",
		`curl -H "X-Api-Key: abc123" example.test`:               "abc123",
		"curl -u admin:hunter2 example.test":                     "hunter2",
		"psql postgres://app:hunter2@db/app":                     "hunter2",
		"psql postgres://app:p@ss-word@db/app":                   "ss-word",
		"mysql -u root -phunter2 app":                            "hunter2",
		"docker login -u me -p hunter2":                          "hunter2",
		"deploy --token hunter2":                                 "hunter2",
		"deploy --password='two words'":                          "words",
		`send {"password": "hunter"}`:                            "hunter",
		"the password is hunter2":                                "hunter2",
		"use " + "ghp" + "_abcdefghijklmnopqrst":                 "abcdefghijklmnopqrst",
		"use " + "sk" + "-ant-api03-abcdefghij":                  "abcdefghij",
		"run q7Zx81LmPa04TtYb92KcVn35Hs":                         "q7Zx81",
		"PGPASS\u200bWORD=hunter2 psql":                          "hunter2",
		"-----BEGIN RSA PRIVATE KEY-----\nhunter\n-----END-----": "hunter",
	} {
		if got := Line(text, 200); strings.Contains(got, secret) || !strings.Contains(got, mask) {
			t.Errorf("Line(%q) = %q", text, got)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"go test ./internal/token -run TestSessionTokenIsRefreshedAfter401",
		"git show 3f2a9c1d7e5b4a6f8c0d2e1f3a5b7c9d0e2f4a6b",
		"Never log the token: it is private.",
		"mkdir -p build && curl http://localhost:8080/health",
		"run the task-runner with max_tokens=100",
		"절대로 스키마를 바꾸지 마세요",
	} {
		if got := Line(text, 200); got != text {
			t.Errorf("Line(%q) = %q", text, got)
		}
	}
}

func TestLineIsOneCleanLine(t *testing.T) {
	got := Line("  a\x1b[31m\r\n\tb\u2028c\u202e\x00\x1b]0;title\a\u009bd ", 50)
	if got != "a b cd" {
		t.Errorf("got %q", got)
	}
}

func TestCutsFallBetweenCharacters(t *testing.T) {
	long := strings.Repeat("é", 100)
	for limit := 4; limit < 12; limit++ {
		for _, got := range []string{Line(long, limit), Path(long, limit)} {
			if len(got) > limit || !utf8.ValidString(got) {
				t.Errorf("limit %d: %q", limit, got)
			}
		}
	}
	if got := Path("/a/long/way/to/main.go", 13); got != "…/main.go" {
		t.Errorf("got %q", got)
	}
}
