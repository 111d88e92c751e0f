package shell

import (
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// chorePrograms are those that an agent never needs to be told how to run.
const chorePrograms wordSet = " git rm mv cp mkdir rmdir touch chmod ln kill pkill killall sleep wait date sort uniq cut tr tee xargs ps pgrep whoami basename dirname "

// IsChore reports whether a command only looks around, moves files or works the version control.
func IsChore(command string) bool {
	return !slices.ContainsFunc(parseSteps(command), func(s step) bool { return !s.isChore() })
}

func (s step) isChore() bool {
	return s.joint == piped || s.program == "" || neutralPrograms.has(s.program) || chorePrograms.has(s.program) || searchPrograms.has(s.program)
}

// probePrograms ask how things are at one moment, so their commands are seldom wanted again.
const probePrograms wordSet = " curl wget nc ping dig gh glab open "

// IsProbe reports whether a command only asks something, or is a script written for one use.
func IsProbe(command string) bool {
	return strs.ContainsAny(command, " --help", " --version") || !slices.ContainsFunc(parseSteps(command), func(s step) bool {
		return !s.isChore() && !s.isInlineScript() && !probePrograms.has(s.program)
	})
}

func (s step) isInlineScript() bool {
	return scriptRunners.has(s.program) && (slices.Contains(s.args, "-c") || slices.Contains(s.args, "-e"))
}

// WithoutComments drops the lines of comment with which a command starts.
func WithoutComments(command string) string {
	for command = strings.TrimSpace(command); strings.HasPrefix(command, "#") && strings.Contains(command, "\n"); {
		_, command, _ = strings.Cut(command, "\n")
		command = strings.TrimSpace(command)
	}
	return command
}

// HidesFailure reports whether a command may have exited with 0 only through a pipe or a later
// step, to judge by the end of its output. misused is set if the program did not even start its work.
func HidesFailure(command, output string) (hides, misused bool) {
	const end = 600
	if !strs.ContainsAny(command, "|", ";", "\n") {
		return false, false
	}
	output = strings.TrimSpace(output[max(len(output)-end, 0):])
	lower := strings.ToLower(output)
	misused = strs.ContainsAny(lower, "command not found", "unknown flag", "unknown option", "unknown command", "unrecognized option", "missing script")
	// A host may say in brackets that there was no output.
	silent := output == "" || strings.HasPrefix(output, "(") && strings.HasSuffix(output, "no output)")
	hides = misused || silent && strs.ContainsAny(command, "2>/dev/null", "curl ") || strs.ContainsAny(output, "ERROR", "FAILED", "ERR_", "ELIFECYCLE", "EADDRINUSE") ||
		strs.ContainsAny("\n"+lower, "\nerror", "\nfatal:", "\nusage:", "no such file or directory", "no projects matched", "couldn't connect", "connection refused")
	return hides, misused
}

// WithoutFilters drops what only trims or redirects a command's output, such as "2>&1 | tail -20".
// The result is for comparing commands, not for running them.
func WithoutFilters(command string) string {
	end := len(command)
	for _, filter := range []string{" 2>&1", " 2>/dev/null", " | tail", " | head", " | grep"} {
		if i := strings.LastIndex(command, filter); i > 0 && !strs.ContainsAny(command[i:], "&& ", "\n", "; ") {
			end = min(end, i)
		}
	}
	return strings.TrimSpace(command[:end])
}

// Reason returns the one line of a failed command's output that best says why, or nothing. It is
// not yet safe to quote.
func Reason(output string) string {
	const (
		// A line of fewer words, such as "### Error" or "FAIL", says that it failed but not why.
		fewestWords = 3
		// An output of so few lines is all about the failure, whatever its words.
		fewLines = 3
	)
	if len(output) > 2*symptomSpan {
		output = output[:symptomSpan] + "\n" + output[len(output)-symptomSpan:]
	}
	var lines, stated, terse []string
	for line := range strings.Lines(untrusted.StripEscapes(output)) {
		line = strings.TrimSpace(line[:min(len(line), 1000)])
		if !strings.ContainsFunc(line, unicode.IsLetter) || strs.HasAnyPrefix(line, "Exit code ", "=== ", "--- PASS", "ok ", "PASS", "✓") ||
			strs.ContainsAny(line, "Failures: 0, Errors: 0", ", to rerun ") {
			continue
		}
		lines = append(lines, line)
		switch {
		case !strs.ContainsAny(strings.ToLower(line), errorWords...) && !hasLocation(line):
		case len(strings.Fields(line)) >= fewestWords:
			stated = append(stated, line)
		case strings.ContainsAny(line, "0123456789") || strings.Contains(line, ": "):
			terse = append(terse, line) // a count, or an error and its subject
		}
	}
	// A line that gives a cause comes before one that only names a test or has such a word in it.
	for _, line := range stated {
		if hasLocation(line) || strs.ContainsAny(strings.ToLower(line), "error:", "fatal:", "panic:", "exception:", "error[", ": error", "conflict (") {
			return line
		}
	}
	switch {
	case len(stated) > 0:
		return stated[0]
	case len(terse) > 0:
		return terse[0]
	case len(lines) > 0 && len(lines) <= fewLines:
		return lines[0]
	}
	return ""
}
