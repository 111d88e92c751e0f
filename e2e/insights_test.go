//go:build unix

package e2e

import (
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// layOut makes the sessions of one repository the history of the world's project.
func (w *world) layOut(repository string, roots ...string) {
	cwd := regexp.MustCompile(`"cwd": ?"[^"]*"`)
	folder := w.config("projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.project, "-"))
	for _, root := range roots {
		files, _ := filepath.Glob(filepath.Join(root, "claude", repository, "*.jsonl"))
		for _, file := range files {
			path := w.write(filepath.Join(folder, filepath.Base(file)), w.read(file))
			_ = os.CopyFS(strings.TrimSuffix(path, ".jsonl"), os.DirFS(strings.TrimSuffix(file, ".jsonl"))) // most sessions have no subagents
		}
		files, _ = filepath.Glob(filepath.Join(root, "codex", repository, "*.jsonl"))
		for _, file := range files {
			first, rest, _ := strings.Cut(w.read(file), "\n")
			name := "rollout-2026-01-01T00-00-00-" + strings.TrimPrefix(filepath.Base(file), "rollout-")
			w.write(filepath.Join(w.home, ".codex", "sessions", name), cwd.ReplaceAllLiteralString(first, `"cwd":"`+w.project+`"`)+"\n"+rest)
		}
	}
}

// TestInsightsOnRealHistories holds the suggestions to those that were read and judged. One that
// comes or goes must be judged too, and the figure in docs/evaluation.md changed with it.
func TestInsightsOnRealHistories(t *testing.T) {
	roots := []string{need(t, "SESSION_HEALTH_CORPUS"), need(t, "SESSION_HEALTH_LABELLED")}
	judged := map[string]string{
		"entireio--git-sync":      "cold-cache skipped-check",
		"melagiri--code-insights": "lesson lesson",
	}
	repositories := map[string]bool{}
	for _, root := range roots {
		folders, _ := filepath.Glob(filepath.Join(root, "*", "*--*"))
		for _, folder := range folders {
			repositories[filepath.Base(folder)] = true
		}
	}
	for _, repository := range slices.Sorted(maps.Keys(repositories)) {
		t.Run(repository, func(t *testing.T) {
			w := newWorld(t)
			w.layOut(repository, roots...)
			first := w.json("insights", "--since", "2025-01-01")
			var kinds []string
			for _, s := range first.Get("suggestions").Array() {
				if kinds = append(kinds, s.Get("kind").Str); s.Get("evidence.#").Int() < 3 {
					t.Errorf("too little evidence: %s", s.Raw)
				}
			}
			if slices.Sort(kinds); strings.Join(kinds, " ") != judged[repository] || first.Get("skipped").Int() > 0 {
				t.Errorf("want %q, got %s", judged[repository], first.Get("{skipped,suggestions.#.title}").Raw)
			}
			const lasting = "{totals,suggestions,timeline}"
			if second := w.json("insights", "--since", "2025-01-01"); second.Get(lasting).Raw != first.Get(lasting).Raw {
				t.Error("the second run differs from the first")
			}
		})
	}
}

// change returns what insights suggests for a kind.
func (w *world) change(kind string) string {
	w.Helper()
	result := w.json("insights")
	change := result.Get(`suggestions.#(kind=="` + kind + `").change`).Str
	if change == "" {
		w.Fatalf("no %s in %s", kind, result.Raw)
	}
	return change
}

// backdate moves one of the transcripts in the home some days back, as a skill is not called unused after minutes.
func (w *world) backdate(pattern string) {
	w.Helper()
	files, _ := filepath.Glob(filepath.Join(w.home, pattern))
	if len(files) == 0 {
		w.Fatal("no transcript at", pattern)
	}
	text, err := os.ReadFile(files[0])
	if err != nil {
		w.Fatal(err)
	}
	earlier := `"timestamp":"` + time.Now().AddDate(0, 0, -3).Format(time.DateOnly)
	w.write(files[0], regexp.MustCompile(`"timestamp":"[\d-]{10}`).ReplaceAllString(string(text), earlier))
}

// writeSkills writes skills whose descriptions are long enough to be worth turning off. They are few,
// so that they are among the twelve largest whatever skills the client brings itself.
func (w *world) writeSkills(folder string) {
	for i := range 7 {
		name := fmt.Sprint("slides", i)
		w.write(filepath.Join(folder, name, "SKILL.md"), "---\nname: "+name+"\ndescription: "+strings.Repeat("Makes a deck. ", 70)+"\n---\nMake it.\n")
	}
}

func mainRequests(s session) (text string) {
	for _, r := range s.requests {
		if r.Get("kind").Str == "main" {
			text += r.Get("body").Raw
		}
	}
	return text
}

func TestClaudeDropsWhatInsightsSaysToTurnOff(t *testing.T) {
	w := newWorld(t)
	w.writeSkills(w.path(".claude/skills"))
	// Any server that is not used will do, so ours runs under another name.
	servers := w.write("servers.json", `{"mcpServers":{"tracker":{"command":"`+binary+`","args":["serve"]}}}`)
	visit := func(n int) string {
		return mainRequests(w.claude(scenario{
			Args: []string{"--mcp-config", servers}, Env: map[string]string{"ENABLE_TOOL_SEARCH": "false"},
			Turns: []turn{turnOf(fmt.Sprint("Say hello ", n), say(5000, "Hello."))},
		}))
	}
	for n := range 3 {
		w.wantAll(visit(n), "Makes a deck.", "mcp__tracker__recall")
	}
	w.backdate(".claude/projects/*/*.jsonl")
	w.write(".claude/settings.local.json", w.change("unused-skill"))
	w.write(".claude/settings.json", w.change("unused-mcp-server"))
	after := visit(3)
	w.wantAll(after, "Say hello 3")
	w.wantCount(after, "Makes a deck.", 0)
	w.wantCount(after, "mcp__tracker__", 0)
}

func TestCodexDropsWhatInsightsSaysToTurnOff(t *testing.T) {
	client := codexBinary(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	// For some models the client lists only a skill's name and path, so the path has to be long.
	w.writeSkills(filepath.Join(w.home, ".codex", "skills", strings.Repeat("deck", 60)))
	visit := func(n int) string {
		return mainRequests(w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: []turn{turnOf(fmt.Sprint("Say hello ", n), say(5000, "Hello."))}}))
	}
	for n := range 3 {
		w.wantAll(visit(n), "- slides0")
	}
	w.backdate(".codex/sessions/*/*/*/*.jsonl")
	w.write(filepath.Join(w.home, ".codex", "config.toml"), w.change("unused-skill")+"\n")
	after := visit(3)
	w.wantAll(after, "Say hello 3")
	w.wantCount(after, "- slides", 0)
}

func TestCodexStillStartsWithAnUnusedServerTurnedOff(t *testing.T) {
	needNewest(t)
	client := codexBinary(t)
	w := newWorld(t)
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	// Any server that is not used will do. The model is told only a line about each, so ours is given a longer one.
	server := fmt.Sprintf("%q serve | sed -u 's/It only suggests/%s/'", binary, strings.Repeat("It tracks issues. ", 10))
	table := func(i int, more string) string {
		return fmt.Sprintf("[mcp_servers.issue-tracker%d]\n%scommand = \"sh\"\nargs = [\"-c\", %q]\n", i, more, server)
	}
	const servers = 10
	var before, after string
	for i := range servers {
		before, after = before+table(i, ""), after+table(i, "enabled = false\n")
	}
	settings := w.write(filepath.Join(w.home, ".codex", "config.toml"), before)
	visit := func(n int) string {
		return mainRequests(w.drive("run-codex.mjs", client, scenario{Args: codexArgs(), Turns: []turn{turnOf(fmt.Sprint("Say hello ", n), say(5000, "Hello."))}}))
	}
	for n := range 3 {
		w.wantAll(visit(n), "tracker0")
	}
	w.wantAll(w.change("unused-mcp-server"), "issue-tracker0", "enabled = false")
	w.write(settings, after)
	w.wantCount(visit(3), "tracker0", 0)

	// Now the file no longer sets them up, and a table with only that line would stop the client.
	w.write(settings, "")
	w.wantCount(w.json("insights").Raw, "unused-mcp-server", 0)
}

func TestTheInsightsPageInABrowser(t *testing.T) {
	chromium := need(t, "SESSION_HEALTH_CHROMIUM")
	w := newWorld(t)
	const hostile = "Never write <img src=x onerror=owned=1> in a page"
	for i := range 3 {
		s := story.New()
		s.ID = fmt.Sprint(i, s.ID[1:])
		w.tell(s.Prompt(hostile).Say("I will not."))
	}
	w.run("insights", "--since", "2026-01-01", "-o", "insights.html")
	const probe = `<script>document.body.dataset.seen = JSON.stringify({
	  change: document.querySelector('pre').textContent, images: document.images.length, bars: document.querySelectorAll('.bars i').length,
	  requests: performance.getEntriesByType('resource').length,
	  overflow: (document.documentElement.style.width = '360px', document.body.scrollWidth > 360)})</script>`
	// The page allows no script, so the copy that is probed has to.
	probed := strings.NewReplacer("</body>", probe+"</body>", "default-src 'none';", "default-src 'none'; script-src 'unsafe-inline';").Replace(w.read("insights.html"))
	command := []string{"env", "HOME=" + w.home, chromium, "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--dump-dom", "file://" + w.write("probed.html", probed)}
	if os.Geteuid() == 0 {
		command = append(command, "--no-sandbox") // Chromium does not start as root with it
	}
	_, seen, _ := strings.Cut(w.isolated(command...), `data-seen="`)
	seen, _, _ = strings.Cut(seen, `"`)
	w.wantAll(gjson.Parse(html.UnescapeString(seen)).Raw, hostile, `"images":0`, `"bars":4`, `"requests":0`, `"overflow":false`)
}
