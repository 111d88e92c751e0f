package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/jsonfile"
	"sessionhealth/internal/textfile"
	"sessionhealth/transcript"
)

// A registration is what one scope of one host holds of ours.
type registration struct {
	host, scope string
	// server is the server's program, and hooks the program for each event.
	server string
	hooks  map[string]string
	plugin bool
	// originals names the files that still run the catalyst hooks.
	originals []string
	// since is when the file that holds the hooks was last changed.
	since time.Time
	// broken holds the errors of files that do not parse.
	broken []error
}

func (r *registration) found() bool { return r.server != "" || len(r.hooks) > 0 || r.plugin }

func (r *registration) String() string { return r.host + ", " + r.scope + " scope" }

// reinstall is the command that mends a registration.
func (r *registration) reinstall() string {
	if r.host == transcript.HostCodex {
		return "`session-health install --host codex --scope " + r.scope + "`"
	}
	return "`session-health install --scope " + r.scope + "`"
}

// peek reads a host's file for what it says. One that does not parse says nothing.
func peek(path string) (jsonfile.Node, error) {
	doc, err := jsonfile.Load(path, maxHostFile, jsonfile.Strict)
	if err != nil {
		return jsonfile.Node{}, err
	}
	return doc.Root(), nil
}

func (r *registration) load(path string) jsonfile.Node {
	root, err := peek(path)
	if err != nil {
		r.broken = append(r.broken, err)
	}
	return root
}

func (i *Installer) readHooks(r *registration, path string) (root jsonfile.Node) {
	root, r.hooks = r.load(path), map[string]string{}
	if info, err := os.Stat(path); err == nil {
		r.since = info.ModTime()
	}
	for _, event := range root.Get("hooks").Members() {
		for _, handler := range handlersOf(event.Node) {
			if program, ours := i.handlerProgram(handler); ours {
				r.hooks[event.Key] = program
			} else if strings.Contains(handler.Get("command").Text(), "-session-health.sh") && !slices.Contains(r.originals, path) {
				r.originals = append(r.originals, path)
			}
		}
	}
	return root
}

func (i *Installer) claudeRegistration(scope string) registration {
	r, p := registration{host: transcript.HostClaude, scope: scope}, i.claudePlaces(scope)
	for _, plugin := range i.readHooks(&r, p.settings).Get("enabledPlugins").Members() {
		r.plugin = r.plugin || strings.HasPrefix(plugin.Key, name+"@") && plugin.Text() == "true"
	}
	r.server = r.load(p.servers).Get(p.serverKeys...).Get("command").Text()
	return r
}

func (i *Installer) codexRegistration(scope string) registration {
	r, dir := registration{host: transcript.HostCodex, scope: scope}, i.codexDir(scope)
	i.readHooks(&r, filepath.Join(dir, "hooks.json"))
	path := filepath.Join(dir, "config.toml")
	text, _, _ := textfile.Read(path, maxHostFile)
	var err error
	if r.server, err = codexServer(path, string(text)); err != nil {
		r.broken = append(r.broken, err)
	}
	return r
}

func (i *Installer) registrations() []registration {
	return []registration{
		i.claudeRegistration(ScopeProject), i.claudeRegistration(ScopeLocal), i.claudeRegistration(ScopeUser),
		i.codexRegistration(ScopeUser), i.codexRegistration(ScopeProject),
	}
}
