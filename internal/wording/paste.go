package wording

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// TypedLines returns the lines of a prompt that the person wrote, as against pasted. It
// errs towards too few: a pasted sentence taken for the person's would become an order.
// Unless the host marks where a paste ends, everything after its start is dropped, except a
// closing paragraph that follows a log or code.
func TypedLines(text string) (typed []string) {
	lines := ProseLines(text)
	for i, line := range lines {
		lead, announces := announcesPaste(line)
		// A paste often starts in the middle of a line, and shows what it is only on the next.
		if before, _, found := strings.Cut(line, ": "); found && !announces && !LooksPasted(line) && i+1 < len(lines) &&
			LooksPasted(lines[i+1]) && !strings.EqualFold(before, "constraint") {
			lead, announces = before+":", true
		}
		if announces {
			typed = append(typed, lead)
			if _, rest, _ := strings.Cut(text, lead); strs.HasAnyPrefix(strings.TrimSpace(rest), "```", event.PasteStart) {
				continue // a fence does mark the end
			}
		} else if !LooksPasted(line) && !IsHeading(line) {
			typed = append(typed, line)
			continue
		}
		if end := len(lines) - 1; end > i && isClosingRemark(text, lines[i:end], lines[end]) {
			typed = append(typed, lines[end])
		}
		break
	}
	return typed
}

// IsHeading reports whether a line is a Markdown heading or rule.
func IsHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") || line == "---"
}

// announcesPaste recognises "here is the log:", and returns the line up to the colon.
func announcesPaste(line string) (lead string, found bool) {
	for end := range len(line) {
		if line[end] != ':' || end+1 < len(line) && line[end+1] != ' ' {
			continue
		}
		lead = line[:end+1]
		sentence := strings.Fields(lead[max(strings.LastIndex(lead, ". "), strings.LastIndex(lead, "? "))+1:])
		words := WordsOf(strings.Join(sentence[max(len(sentence)-7, 0):], " "))
		if words.Has("rule", "rules", "constraint", "constraints", "requirements", "important", "remember") || LooksPasted(lead) {
			return "", false
		}
		if words.Has("log", "logs", "output", "error", "errors", "warning", "warnings", "console", "terminal", "trace", "traceback", "file", "readme", "contents", "doc", "docs",
			"this", "these", "following", "below", "here", "here's", "feedback", "review", "comment", "comments", "findings", "finding",
			"says", "said", "wrote", "got", "get", "getting", "see", "message", "email", "issue", "report", "result", "response") {
			return lead, true
		}
	}
	return "", false
}

// LooksPasted recognises a line of a log, a terminal, a form, a diff or a program.
func LooksPasted(line string) bool {
	if _, listed := CutListMarker(line); !listed && (strings.HasPrefix(line, "  ") || line[0] == '\t') {
		return true
	}
	line = strings.TrimSpace(Unquoted(line))
	first, _, _ := strings.Cut(line, " ")
	if line == "" || strings.ContainsRune("$❯⏺⎿│┃╭✗✓{}<[/@+=", []rune(line)[0]) && !strings.HasPrefix(line, "[Image") && (len(first) < 4 || first[0] != '@') ||
		strings.HasSuffix(line, ";") || strings.HasSuffix(line, "{") {
		return true
	}
	if slices.Contains([]string{"error:", "warning:", "fatal:", "panic:", "hint:", "traceback", "npm", "uncaught"}, strings.ToLower(first)) ||
		slices.Contains([]string{"ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "FAIL", "FAILED"}, strings.Trim(first, ":")) ||
		strings.HasSuffix(first, "Error:") {
		return true
	}
	if line == first && line == strings.ToUpper(line) && strings.Contains(strings.Trim(line, "_*"), "_") {
		return true // a FIELD_NAME alone on its line
	}
	digits := len(first) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, first))
	// A time, a date or a position such as main.go:12:3.
	return !strings.Contains(first, "://") && digits > 0 && (strings.Count(first, ":") >= 2 || digits >= 6)
}

// isClosingRemark reports whether a prompt's last line is the person's again, after a paste.
func isClosingRemark(text string, paste []string, line string) bool {
	before := strings.TrimSuffix(strings.TrimSpace(text), line)
	apart := strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n")
	machineMade := !slices.ContainsFunc(paste[1:], func(l string) bool { return !LooksPasted(l) && WordsOf(l).Count() > 5 })
	return apart && machineMade && slices.ContainsFunc(paste, LooksPasted) && !slices.ContainsFunc(paste, IsHeading) &&
		!LooksPasted(line) && !IsHeading(line)
}
