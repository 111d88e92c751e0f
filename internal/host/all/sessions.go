package all

import (
	"iter"
	"slices"
	"strings"

	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/repo"
)

// Sessions yields a project's sessions, newest first, or every project's if project is empty. It
// opens none that the caller does not reach.
func Sessions(env host.Env, project string) iter.Seq[host.Entry] { return WithPrefix(env, project, "") }

// WithPrefix is Sessions for those whose ids start with a prefix, in any case. One that is asked
// for by its id may be a subagent, if the host gives those ids of their own.
func WithPrefix(env host.Env, project, prefix string) iter.Seq[host.Entry] {
	type candidate struct {
		host.Entry
		of host.Host
	}
	var candidates []candidate
	for _, h := range All {
		for _, e := range h.Sessions(env, project) {
			if strings.HasPrefix(strings.ToLower(e.ID), strings.ToLower(prefix)) {
				candidates = append(candidates, candidate{e, h})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return host.NewestFirst(a.Entry, b.Entry) })
	place, anyWillDo := env.Place(project), project == "" && prefix != ""
	return func(yield func(host.Entry) bool) {
		for _, c := range candidates {
			if (anyWillDo || c.of.InProject(c.Path, place)) && !yield(c.Entry) {
				return
			}
		}
	}
}

// ListTree lists the transcripts of any host in a folder and below it.
func ListTree(root string) []host.Entry {
	entries := host.ListTree(root)
	for i := range entries {
		entries[i].ID, _ = SessionID(entries[i].Path)
	}
	return entries
}

// SessionID returns the session id in a transcript's file name, and whether the name is one
// that a host would give. If not, the id is the name without its extension.
func SessionID(path string) (id string, genuine bool) {
	for _, h := range All {
		if id, ok := h.SessionID(path); ok {
			return id, true
		}
	}
	return host.Stem(path), false
}

// Keeps reports whether a transcript lies in one of the hosts' own folders.
func Keeps(env host.Env, path string) bool {
	return slices.ContainsFunc(All, func(h host.Host) bool {
		_, named := h.SessionID(path)
		return named && slices.ContainsFunc(host.Spellings(h.Home(env)), func(home string) bool { return repo.Within(home, path) })
	})
}
