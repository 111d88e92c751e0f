package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// activeFor is how long after its last line a session may still be the one that asks.
const activeFor = 10 * time.Minute

// Finder finds the transcripts of one project, and any that a person names.
type Finder struct {
	Env host.Env
	// Sizes may be nil.
	Sizes jsonl.Sizes
}

// Query is what is known of which session is meant.
type Query struct {
	// Session is an id, a unique prefix of one, or a path.
	Session string
	// Meta is the _meta of an MCP request, from which a host can name the caller.
	Meta gjson.Result
	// Client is the name that an MCP client gave itself.
	Client string
	// Remote is set over MCP, where Session may only reach this project and the Allowed folders.
	Remote  bool
	Allowed []string
}

// Ref names a session, and says how it was found.
type Ref struct {
	ID             string `json:"id"`
	TranscriptPath string `json:"transcript_path"`
	ResolvedBy     string `json:"resolved_by"`
	AgentID        string `json:"agent_id,omitempty"`

	// MayBeNew is set if the host vouches for the session, so that it need have no lines yet.
	MayBeNew bool `json:"-"`
	// Host is set if a hook of that host named the session.
	Host string `json:"-"`
}

// Key names the session in the store. A subagent has its own.
func (r *Ref) Key() string {
	if r.AgentID != "" {
		return r.ID + ".agent-" + r.AgentID
	}
	return r.ID
}

// Resolve finds the session that a query means.
func (f Finder) Resolve(ctx context.Context, q Query) (Ref, error) {
	if q.Session != "" {
		return f.byArgument(q)
	}
	for _, h := range hosts.All {
		if path, found := h.Caller(ctx, f.Env, q.Meta); found {
			return Ref{TranscriptPath: path, ResolvedBy: "request"}, nil
		}
	}
	if h, known := hosts.OfClient(q.Client); known {
		if e, found := h.Current(f.Env); found {
			return Ref{ID: e.ID, TranscriptPath: e.Path, ResolvedBy: "host", MayBeNew: true}, nil
		}
		return Ref{}, problem.New("the session of %s that started this server was not found in %s", h.Title(), h.Home(f.Env)).
			WithHint("name it as the session; `session-health sessions` lists them")
	}
	if client, found := hosts.Unsupported(q.Client); found {
		return Ref{}, problem.New("%s is not supported: session-health reads only sessions of %s", client, hosts.Titles()).
			WithHint("to look at one of those from here, name it as the session; `session-health sessions` lists them")
	}
	for _, h := range hosts.All {
		if e, found := h.Current(f.Env); found {
			return Ref{ID: e.ID, TranscriptPath: e.Path, ResolvedBy: "host", MayBeNew: e.ID != ""}, nil
		}
	}
	return f.byLatest(q.Remote)
}

func (f Finder) byArgument(q Query) (Ref, error) {
	arg, project := q.Session, f.Env.Project
	info, err := os.Stat(arg)
	if strings.ContainsAny(arg, `/\`) || host.IsTranscript(arg) || !q.Remote && err == nil && !info.IsDir() {
		if q.Remote && !filepath.IsAbs(arg) {
			arg = filepath.Join(project, arg)
		}
		path, err := filepath.Abs(arg)
		if err == nil && q.Remote && !f.reachable(path, q.Allowed) {
			err = problem.New("%s is outside this project and its transcripts", untrusted.Path(path, 300)).
				WithHint("start the server with `serve --allow DIR` to add a folder")
		}
		return Ref{TranscriptPath: path, ResolvedBy: "argument"}, err
	}
	matches := withPrefix(slices.Collect(hosts.WithPrefix(f.Env, project, arg)), arg)
	for _, dir := range q.Allowed {
		if len(matches) == 0 {
			matches = withPrefix(hosts.ListTree(dir), arg)
		}
	}
	if len(matches) == 0 && !q.Remote {
		matches = withPrefix(slices.Collect(hosts.WithPrefix(f.Env, "", arg)), arg)
	}
	switch len(matches) {
	case 0:
		return Ref{}, problem.New("%w starts with %q", ErrUnknownID, untrusted.Identifier(arg, 80)).
			WithHint("`session-health sessions` lists them, or give a transcript's path")
	case 1:
		return Ref{TranscriptPath: matches[0].Path, ResolvedBy: "argument"}, nil
	}
	return Ref{}, problem.New("%q could be %s", arg, listIDs(matches)).WithHint("give more of the id")
}

func withPrefix(entries []host.Entry, prefix string) []host.Entry {
	if i := slices.IndexFunc(entries, func(e host.Entry) bool { return e.ID == prefix }); i >= 0 {
		return entries[i : i+1]
	}
	return slices.DeleteFunc(entries, func(e host.Entry) bool {
		return !strings.HasPrefix(strings.ToLower(e.ID), strings.ToLower(prefix))
	})
}

func listIDs(entries []host.Entry) string {
	const most = 8
	var ids []string
	for _, e := range entries[:min(len(entries), most)] {
		ids = append(ids, untrusted.Identifier(e.ID, 80))
	}
	if len(entries) > most {
		ids = append(ids, fmt.Sprintf("%d more", len(entries)-most))
	}
	return strings.Join(ids, ", ")
}

func (f Finder) reachable(path string, allowed []string) bool {
	project := f.Env.Project
	roots := slices.Concat([]string{project}, f.Env.Place(project).Checkouts(), allowed)
	for _, h := range hosts.All {
		roots = append(roots, h.Folders(f.Env, project)...)
	}
	for _, root := range roots {
		if _, err := config.Confine(root, path); err == nil {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(hosts.Sessions(f.Env, project)), func(e host.Entry) bool {
		if e.Path == path {
			return true
		}
		_, err := config.Confine(strings.TrimSuffix(e.Path, host.Extension), path) // a folder of its subagents
		return err == nil
	})
}

// ErrUnknownID says that no session has the id that was given.
var ErrUnknownID = errors.New("no session's id")

// ErrNoSession says that the project has no transcript.
var ErrNoSession = errors.New("no transcript found")

func (f Finder) byLatest(remote bool) (Ref, error) {
	var candidates []host.Entry
	for e := range hosts.Sessions(f.Env, f.Env.Project) {
		if len(candidates) > 0 && (!remote || time.Since(e.Modified) > activeFor) {
			break
		}
		candidates = append(candidates, e)
	}
	switch len(candidates) {
	case 0:
		return Ref{}, problem.New("%w for the project %s", ErrNoSession, f.Env.Project).
			WithHint("run this in the folder where the session started, or name a session or a transcript; `session-health sessions --all` lists them")
	case 1:
		return Ref{TranscriptPath: candidates[0].Path, ResolvedBy: "latest"}, nil
	}
	return Ref{}, problem.New("several sessions are active in this project: %s", listIDs(candidates)).WithHint("pass one as `session`")
}
