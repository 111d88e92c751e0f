package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/internal/plumbing/textfile"
)

func TestFactsAsPeopleTypeThem(t *testing.T) {
	const drop, keep = "drop the tables only after the backup", "keep the port"
	for name, text := range map[string]string{
		"indented continuation":    "## FACTS\n- drop the tables\n  only after the backup\n- keep the port\n",
		"plain continuation":       "## FACTS\n- drop the tables\nonly after\nthe backup\n- keep the port",
		"continuation after a gap": "## FACTS\n- drop the tables\n\n\tonly after the backup\n\n- keep the port\n",
		"plus and star":            "## FACTS\n+ " + drop + "\n* " + keep,
		"numbers":                  "## FACTS\n1. " + drop + "\n2) " + keep,
		"tabs":                     "## FACTS\n-\t" + drop + "\n\t- " + keep,
		"word processor":           "## FACTS\n•\u00a0" + drop + "\n– " + keep,
		"no blank":                 "##Facts\n-" + drop + "\n-" + keep,
		"no bullets":               "**Facts:**\n" + drop + "\n\n" + keep + "\n\nNarrative\n- a verdict",
		"colours":                  "## FACTS\n\x1b[1m- " + drop + "\x1b[0m\n- " + keep,
		"old Mac":                  "## FACTS\r- " + drop + "\r- " + keep + "\r## NARRATIVE\r- a verdict\r",
		"two sections":             "### facts\n- " + drop + "\n## Ideas\n- no fact\n## FACTS (more)\n- " + keep,
		"subheadings":              "## FACTS\n<!-- a\nremark -->\n### Data\n- " + drop + "\n---\n### Network\n-\n- " + keep + "\n### NARRATIVE\n- a verdict",
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			put(t, s.Notes().File("a"), text)
			must(t, s.Notes().AddFacts("a", []string{keep, "new", drop, "new"}))
			facts, err := s.Notes().Facts("a")
			must(t, err)
			want(t, facts, []string{drop, keep, "new"})
		})
	}
}

func TestAFactDoesNotComeBackWithoutItsCondition(t *testing.T) {
	s := newStore(t)
	put(t, s.Notes().File("a"), "## FACTS\n- push with\n  --force only if #12 says so\n")
	must(t, s.Notes().AddFacts("a", []string{"push with"}))
	facts, _ := s.Notes().Facts("a")
	want(t, facts, []string{"push with --force only if #12 says so"})
}

func TestAFactThatCannotBeTakenWholeIsNamed(t *testing.T) {
	for fact, cause := range map[string]string{"caf\xe9": "a.md:3 is not UTF-8", strings.Repeat("word ", 500): "a.md:3 has a fact of over 2000 bytes"} {
		s := newStore(t)
		put(t, s.Notes().File("a"), "## FACTS\n- fine\n- "+fact)
		if facts, err := s.Notes().Facts("a"); len(facts) != 2 || !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %d facts and %v", len(facts), err)
		}
	}
}

func TestTheMemoryFileKeepsItsEncodingAndLineEnds(t *testing.T) {
	for _, start := range []string{"", "\ufeff", "\xff\xfe", "\xfe\xff"} {
		for before, after := range map[string]string{
			"":              "# 2026-03-02\n\né\n",
			"# Mine\n":      "# Mine\n\né\n",
			"# Mine\r\nend": "# Mine\r\nend\r\n\r\né\r\n",
			"# Mine\r\n":    "# Mine\r\n\r\né\r\n",
		} {
			s, encoding := newStore(t), textfile.Detect([]byte(start))
			put(t, filepath.Join(s.Dirs.Project, "2026-03-02.md"), string(encoding.Encode([]byte(before))))
			path, err := s.Checkpoints().AppendMemory(s.Dirs.Project, noon, "é\n")
			must(t, err)
			want(t, content(path), string(encoding.Encode([]byte(after))))
		}
	}
}

func TestOnlyOurOwnLogIsWritten(t *testing.T) {
	released, catalyst := content(sample("session-health.log")), content(sample("catalyst.log"))
	for text, ours := range map[string]bool{
		"": true, released: true, catalyst: true, "\ufeff" + released: true, "# my log\n" + released: true, released[30:]: true,
		`[2026-02-19T04:48:00Z] session=a pattern=repeated-tool-call detail="Bash:cat <<E` + strings.Repeat("\nline", 50): true,
		"GET / 200\n": false, "# Release notes\n": false, "\x00\x01\x02": false,
		"[2026-02-19T04:48:00Z] INFO: started\n":      false,
		"[2026-02-19T04:48:00Z] session=4 user=ann\n": false,
		strings.Repeat("GET / 200\n", 20) + released:  false,
	} {
		for _, maxBytes := range []int{1, 1 << 20} {
			s := newStore(t)
			path := filepath.Join(s.Dirs.Project, "logs", "app.log")
			put(t, path, text)
			err := s.Log().Append(path, maxBytes, noon, []Detection{{Time: "2026-03-02T12:00:00Z", SessionID: "new", Pattern: "stale-read"}})
			records, _ := ReadLog(path, "new", 9)
			files, _ := os.ReadDir(filepath.Dir(path))
			refused := strings.Contains(fmt.Sprint(err), "not a session-health log") && content(path) == text && len(files) == 1
			if ours && (err != nil || len(records) != 1) || !ours && !refused {
				t.Errorf("%.40q: %v, %v, %v", text, err, records, files)
			}
		}
	}
}
