package survey

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/source"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// Survey looks over the sessions of one user.
type Survey struct {
	Settings *config.Settings
	Store    *store.Store
	Env      host.Env
	// Progress, if set, hears how many bytes have been read.
	Progress func(done, total int64)
}

// Result is what the sessions on disk show.
type Result struct {
	// Project is empty if every project was looked at.
	Project string `json:"project"`
	insights.Result
	// Transcripts counts the files that were looked at, of which Skipped could not be read.
	// SkippedLines counts the damaged lines of the others.
	Transcripts  int      `json:"transcripts"`
	Skipped      int      `json:"skipped"`
	SkippedLines int      `json:"skipped_lines"`
	Warnings     []string `json:"warnings"`
	// Older is set if the period has too few sessions and there are earlier ones.
	Older *Older `json:"older,omitempty"`
	// Deep is set if a model's answers were taken in.
	Deep *Deep `json:"deep,omitempty"`
}

// Older describes the sessions that began before the period.
type Older struct {
	Sessions int `json:"sessions"`
	// Since is a start of the period that takes them in.
	Since time.Time `json:"since"`
}

// Troubles returns what went wrong without stopping the answer.
func (r *Result) Troubles() []string { return r.Warnings }

// Insights compares the sessions of a period, in the project or in every project. It reads only
// the bytes that it has not read before.
func (v *Survey) Insights(ctx context.Context, scope insights.Scope) (*Result, error) {
	l, err := v.look(ctx, scope)
	if err != nil {
		return nil, err
	}
	return l.result(), nil
}

// look is the sessions of a period and of the one before, with their digests up to date.
type look struct {
	*digester
	scope    insights.Scope
	sessions []insights.Session
	warnings []string
}

func (v *Survey) look(ctx context.Context, scope insights.Scope) (*look, error) {
	var entries []host.Entry
	for entry := range v.entries(scope) {
		if entry.Modified.Before(scope.Before()) {
			break
		}
		entries = append(entries, entry)
	}
	d := v.newDigester()
	d.digestAll(ctx, entries)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v.Store.Sweep(time.Now())

	files := &files{v, map[string]string{}}
	scope.ReadFile, scope.Instructions, scope.IsGone = files.read, files.instructions, isGone
	l := &look{digester: d, scope: scope, sessions: d.sessions(entries), warnings: []string{}}
	const named = 3
	for _, entry := range entries {
		if err := d.transcripts[entry.Path].err; err != nil && len(l.warnings) < named {
			cause, _ := problem.Split(err)
			l.warn(errors.New("skipped: " + cause))
		}
	}
	l.warn(d.cacheFault)
	return l, nil
}

func (l *look) warn(err error) {
	const most = 10
	if err == nil || len(l.warnings) == most {
		return
	}
	if text := untrusted.Identifier(problem.Inline(err), 400); !slices.Contains(l.warnings, text) {
		l.warnings = append(l.warnings, text)
	}
}

func (l *look) result() *Result {
	r := &Result{Result: insights.Find(l.sessions, l.scope), Warnings: l.warnings}
	if !l.scope.EveryProject {
		r.Project = untrusted.Path(l.Settings.Dirs.Project, 1000)
	}
	if r.Totals.Sessions < insights.LeastSessions {
		r.Older = l.older(l.scope)
	}
	for _, t := range l.transcripts {
		if r.Transcripts++; t.err == nil {
			r.SkippedLines += t.Cursor.Skipped
		} else {
			r.Skipped++
		}
	}
	return r
}

func (v *Survey) entries(scope insights.Scope) iter.Seq[host.Entry] {
	if scope.EveryProject {
		return hosts.Sessions(v.Env, "")
	}
	return hosts.Sessions(v.Env, v.Settings.Dirs.Project)
}

// older goes by a transcript's first turn if it was read, and else by its file's time.
func (d *digester) older(scope insights.Scope) *Older {
	older := Older{Since: scope.Since}
	for entry := range d.entries(scope) {
		began := entry.Modified
		if t := d.transcripts[entry.Path]; t != nil && t.err == nil && t.Turns[0].At > 0 {
			began = time.Unix(t.Turns[0].At, 0)
		}
		if began.Before(scope.Since) {
			older.Sessions++
		}
		if began.Before(older.Since) {
			older.Since = began
		}
	}
	if older.Sessions == 0 {
		return nil
	}
	return &older
}

// sessions lists the transcripts that could be read, with those of their subagents.
func (d *digester) sessions(entries []host.Entry) (list []insights.Session) {
	projects := map[string]string{}
	for _, entry := range entries {
		t := d.transcripts[entry.Path]
		advisor, advises := hosts.Named(t.Cursor.Host).(host.Advisor)
		if t.err != nil || !advises {
			continue
		}
		cwd := cmp.Or(t.Home, t.Cursor.Cwd)
		if _, known := projects[cwd]; !known && cwd != "" {
			projects[cwd] = untrusted.Path(repo.Resolve(cwd, d.Settings.Dirs.Home).Main, 1000)
		}
		ref := source.Ref{TranscriptPath: entry.Path}
		ref.Identify(&t.Cursor)
		s := insights.Session{ID: ref.ID, Path: entry.Path, Project: projects[cwd], Host: advisor, Digest: &t.Digest}
		list = append(list, s)
		for _, path := range t.subagents {
			if subagent := d.transcripts[path]; subagent.err == nil {
				list = append(list, insights.Session{Project: s.Project, Host: advisor, Digest: &subagent.Digest, Parent: s.ID})
			}
		}
	}
	return list
}
