// Package survey reads many transcripts at once for `insights`, and keeps each one's digest so
// that a later run reads only new bytes. The rules are in package insights.
package survey

import (
	"cmp"
	"context"
	"iter"
	"path"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/plumbing/textfile"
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

	scope.Instructions = v.instructions
	r := &Result{Result: insights.Find(d.sessions(entries), scope), Warnings: []string{}}
	if !scope.EveryProject {
		r.Project = untrusted.Path(v.Settings.Dirs.Project, 1000)
	}
	if r.Totals.Sessions < insights.LeastSessions {
		r.Older = d.older(scope)
	}
	for _, t := range d.transcripts {
		if r.Transcripts++; t.err == nil {
			r.SkippedLines += t.Cursor.Skipped
		} else {
			r.Skipped++
		}
	}
	const named = 3
	for _, entry := range entries {
		if err := d.transcripts[entry.Path].err; err != nil && len(r.Warnings) < named {
			cause, _ := problem.Split(err)
			r.warn("skipped: " + cause)
		}
	}
	if d.cacheFault != nil {
		r.warn(problem.Inline(d.cacheFault))
	}
	return r, nil
}

func (r *Result) warn(text string) { r.Warnings = append(r.Warnings, untrusted.Identifier(text, 400)) }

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

// instructions reads a file that a host.Advisor named. One that cannot be read holds no rule.
func (v *Survey) instructions(project, file string) string {
	const largest = 1 << 20
	folder := cmp.Or(project, v.Settings.Dirs.Project)
	for _, h := range hosts.All {
		if advisor, ok := h.(host.Advisor); ok {
			if inHome, found := strings.CutPrefix(file, path.Dir(advisor.InstructionsFile(true))+"/"); found {
				folder, file = h.Home(v.Env), inHome
			}
		}
	}
	text, _, _ := textfile.Read(filepath.Join(folder, file), largest)
	return string(text)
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
		s := insights.Session{ID: ref.ID, Project: projects[cwd], Host: advisor, Digest: &t.Digest}
		list = append(list, s)
		for _, path := range t.subagents {
			if subagent := d.transcripts[path]; subagent.err == nil {
				list = append(list, insights.Session{Project: s.Project, Host: advisor, Digest: &subagent.Digest, Parent: s.ID})
			}
		}
	}
	return list
}
