package record

import (
	"path"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	maxPulls    = 4
	maxCommits  = 5
	maxBranches = 3
	maxLinks    = 6
	linkLimit   = 200
)

// IdentifierKind says what an Identifier names.
type IdentifierKind uint8

// The kinds of identifier.
const (
	PullRequest IdentifierKind = iota
	Commit
	// Branch is a branch or a worktree that the agent made.
	Branch
	// GivenLink is a URL from the person, and OwnLink one that the agent wrote or made.
	GivenLink
	OwnLink
	// LeadsLink is a URL from the lead of the agent's team.
	LeadsLink
)

// An Identifier is a name that cannot be guessed again.
type Identifier struct {
	Kind IdentifierKind
	// Name is a pull request's number, a commit's hash, a branch, a worktree's folder or a URL.
	Name string
	// Detail is a commit's subject, the command that made a branch, and for a pull request its URL
	// or a command that named it.
	Detail string
}

// Key is the text that shows that a reader has the identifier already.
func (id Identifier) Key() string {
	if id.Kind == PullRequest && isLink(id.Detail) {
		return id.Detail
	} else if id.Kind == PullRequest {
		return "pull/" + id.Name
	}
	return id.Name
}

func (id Identifier) String() string {
	switch id.Kind {
	case PullRequest:
		return "Pull request " + id.Name + ": " + id.Detail
	case Commit:
		return strings.TrimSpace("Commit " + id.Name + " " + id.Detail)
	case Branch:
		return "Made with " + id.Detail
	case LeadsLink:
		return "Link from the lead: " + id.Name
	case GivenLink:
		return "Link from the user: " + id.Name
	}
	return "Link from the agent: " + id.Name
}

type identifiers struct{ pulls, branches, commits, links []Identifier }

// push makes an identifier the newest of a list.
func push(list []Identifier, id Identifier, most int) []Identifier {
	list = slices.DeleteFunc(list, func(old Identifier) bool {
		if old.Name == id.Name && (isLink(old.Detail) || old.Kind == GivenLink) {
			id = old
		}
		return old.Name == id.Name
	})
	return bounded.Push(list, id, most)
}

func (ids *identifiers) list() (all []Identifier) {
	for _, kind := range [][]Identifier{ids.pulls, ids.branches, ids.links, ids.commits} {
		for _, id := range slices.Backward(kind) {
			all = append(all, id)
		}
	}
	return all
}

// notePrompt passes over what was pasted, as a log is full of links that nobody chose.
func (ids *identifiers) notePrompt(text string) {
	if strings.Contains(text, "://") {
		ids.noteLinks(strings.Join(wording.TypedLines(text), "\n"), GivenLink)
	}
}

func (ids *identifiers) noteReply(text string) { ids.noteLinks(text, OwnLink) }

func (ids *identifiers) noteLinks(text string, kind IdentifierKind) {
	if !strings.Contains(text, "://") {
		return
	}
	var found []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`()[]|", r) }) {
		if word = strings.TrimRight(strings.Trim(word, "*<>"), ".,;:!?*"); isLink(word) && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	// A message with many links is a list of sources, not of things to work with.
	if len(found) > maxLinks && kind == OwnLink {
		return
	}
	for _, link := range found {
		link = untrusted.Identifier(link, linkLimit)
		if number := pullNumber(link); number != "" {
			ids.pulls = push(ids.pulls, Identifier{PullRequest, number, link}, maxPulls)
		} else {
			ids.links = slices.DeleteFunc(ids.links, func(old Identifier) bool {
				// A server on this machine comes and goes, so only the last one named is kept.
				return old.Kind == OwnLink && (strings.HasPrefix(link, old.Name+"/") || isLocal(link) && isLocal(old.Name))
			})
			ids.links = push(ids.links, Identifier{Kind: kind, Name: link}, maxLinks)
		}
	}
}

func isLocal(link string) bool { return strs.ContainsAny(link, "://localhost", "://127.0.0.1") }

// isLink is false for a template or a placeholder.
func isLink(word string) bool {
	_, address, _ := strings.Cut(word, "://")
	return strs.HasAnyPrefix(word, "http://", "https://") && len(address) > 3 && len(word) <= linkLimit &&
		!strs.ContainsAny(word, "<", "{", "$", "...", " ") && !strings.HasPrefix(address, "example.")
}

// noteCommand takes from a command that worked only what it made, or named itself.
func (ids *identifiers) noteCommand(c *track.Call, command, output string) {
	if c.Is(event.TraitCommit) {
		ids.noteCommit(command, output)
	}
	if c.Reads() {
		return
	}
	if strings.Contains(command, " create") {
		// Such a command ends by printing the address of what it made.
		if last := output[strings.LastIndexByte(output, '\n')+1:]; isLink(last) {
			ids.noteLinks(last, OwnLink)
		}
	}
	if !strings.Contains(command, "gh ") && !strings.Contains(command, "glab ") {
		return
	}
	words := strings.Fields(command[:min(len(command), commandLimit)])
	for i := 2; i < len(words); i++ {
		number, start := pullNumber(words[i]), i-2
		if i > 2 && (words[i-2] == "pr" || words[i-2] == "mr") && leadingDigits(words[i]) == words[i] {
			number, start = words[i], i-3
		}
		if number != "" && (words[start] == "gh" || words[start] == "glab") {
			named := "`" + untrusted.Line(strings.Join(words[start:i+1], " "), linkLimit) + "`"
			ids.pulls = push(ids.pulls, Identifier{PullRequest, strings.Clone(number), named}, maxPulls)
		}
	}
}

func (ids *identifiers) noteBranch(change shell.BranchChange) {
	name := untrusted.Identifier(change.Name, linkLimit)
	if change.Removed {
		ids.branches = slices.DeleteFunc(ids.branches, func(id Identifier) bool { return path.Base(id.Name) == path.Base(name) })
	} else {
		ids.branches = push(ids.branches, Identifier{Branch, name, "`" + untrusted.Identifier(change.Command, linkLimit) + "`"}, maxBranches)
	}
}

// noteCommit reads git's "[branch 1a2b3c4] subject".
func (ids *identifiers) noteCommit(command, output string) {
	const shortestHash, subjectLimit = 7, 60
	for line := range strings.Lines(output) {
		inside, subject, closed := strings.Cut(line, "] ")
		hash := inside[strings.LastIndexByte(inside, ' ')+1:]
		if !closed || line[0] != '[' || len(hash) < shortestHash || len(hash) > 64 || strings.Trim(hash, "0123456789abcdef") != "" {
			continue
		}
		if strings.Contains(command, "--amend") && len(ids.commits) > 0 {
			ids.commits = ids.commits[:len(ids.commits)-1]
		}
		// A hook's output could pass for this line, so the subject counts only if the agent wrote it.
		subject = strings.TrimSpace(subject)
		if !strings.Contains(strings.ReplaceAll(command, `\`, ""), subject) {
			if strings.Contains(command, " -m") {
				continue // a hook, or a test that the command ran, made this commit
			}
			subject = ""
		}
		ids.commits = push(ids.commits, Identifier{Commit, strings.Clone(hash), untrusted.Line(subject, subjectLimit)}, maxCommits)
	}
}

// pullNumber returns the number in the address of a pull request.
func pullNumber(address string) string {
	for _, folder := range []string{"/pull/", "/pulls/", "/merge_requests/", "/pull-requests/"} {
		if _, rest, found := strings.Cut(address, folder); found {
			return leadingDigits(rest)
		}
	}
	return ""
}

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }
