package logline

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"sessionhealth/internal/untrusted"
)

// Detection is one record of the log.
type Detection struct {
	Time      string `json:"time"`
	SessionID string `json:"session_id"`
	Pattern   string `json:"pattern"`
	Detail    string `json:"detail"`
	Recipe    string `json:"recipe"`
}

// Append adds a record's line.
func Append(lines []byte, r Detection) []byte {
	return fmt.Appendf(lines, "[%s] session=%s pattern=%s detail=%q recipe=%q\n", r.Time, r.SessionID, r.Pattern, r.Detail, r.Recipe)
}

// IsLog reports whether the start of a file is empty, or holds records.
func IsLog(text string) bool {
	lines, records := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		lines++
		// The catalyst hooks spread a record over many lines, so a first record is enough. After
		// a person has cut the log down, its first line may be the end of a record.
		if _, ok := Parse(line); ok && lines == 1 {
			return true
		} else if ok {
			records++
		}
	}
	return strings.TrimSpace(text) == "" || records > 0 && 2*records >= lines
}

// originalLabels name the patterns in the prompt lines of the catalyst hooks, which have no session.
var originalLabels = map[string]string{
	"CONTEXT STRONG": "context-strong", "CONTEXT WARN": "context-warn", "STALE READ": "stale-read", "REPEATED TOOL CALL": "repeated-tool-call",
}

// Parse cleans what it reads, since the log lies in a project that may be a stranger's.
func Parse(line string) (Detection, bool) {
	stamp, rest, _ := strings.Cut(strings.TrimPrefix(line, "["), "] ")
	if _, err := time.Parse(time.RFC3339, stamp); err != nil {
		return Detection{}, false
	}
	r := Detection{Time: stamp}
	if fields, ours := strings.CutPrefix(rest, "session="); ours {
		r.SessionID, rest, _ = strings.Cut(fields, " pattern=")
		r.Pattern, rest, _ = strings.Cut(rest, " detail=")
		r.Detail, rest = cutValue(rest, " recipe=")
		r.Recipe, _ = cutValue(rest+"\n", "\n")
	} else {
		label, text, _ := strings.Cut(rest, ": ")
		r.Pattern, r.Detail = originalLabels[label], text
	}
	r.SessionID, r.Pattern = untrusted.Identifier(r.SessionID, 140), untrusted.Line(r.Pattern, 40)
	r.Detail, r.Recipe = untrusted.Identifier(r.Detail, 400), untrusted.Identifier(r.Recipe, 400)
	return r, r.Pattern != ""
}

// cutValue takes a quoted value and the separator after it. The catalyst hooks escaped nothing.
func cutValue(s, separator string) (value, rest string) {
	if quoted, err := strconv.QuotedPrefix(s); err == nil {
		if rest, found := strings.CutPrefix(s[len(quoted):], separator); found {
			value, _ = strconv.Unquote(quoted)
			return value, rest
		}
	}
	value, rest, _ = strings.Cut(s, separator)
	return strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`), rest
}
