package answer

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/untrusted"
)

// Answers are second opinions that were made elsewhere, by the absolute path of their transcript.
type Answers map[string][]event.Opinion

// ReadAnswers reads a file of lines {file, line, concern, kind, say}. Each is checked as a model's
// own answer would be.
func ReadAnswers(path string) (Answers, error) {
	const hint = `each line must be like {"file":"a.jsonl","line":12,"concern":70,"kind":"unverified","say":"..."}`
	text, _, err := textfile.Read(path, 64<<20)
	if err != nil {
		return nil, problem.New("cannot read %s: %w", untrusted.Path(path, 500), err).WithHint("give a file of answers; %s", hint)
	}
	answers := Answers{}
	for i, line := range strings.Split(string(text), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var at struct {
			File string
			Line int
		}
		var o event.Opinion
		if err = json.Unmarshal([]byte(line), &at); err == nil && (at.File == "" || at.Line < 1) {
			err = problem.New("it names no file and line")
		} else if err == nil {
			o, err = opinion.Read([]byte(line), opinion.Place{Line: at.Line}, nil)
		}
		if err != nil {
			return nil, problem.New("%s:%d: %w", untrusted.Path(path, 500), i+1, err).WithHint("%s", hint)
		}
		answers[canonical(at.File)] = append(answers[canonical(at.File)], o)
	}
	return answers, nil
}

func canonical(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Cover reports whether some answer is about a session.
func (a Answers) Cover(s ReplayedSession) bool { return len(a[canonical(s.Path)]) > 0 }
