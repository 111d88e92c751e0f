package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/host"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/untrusted"
)

// Client implements host.Consultant. Codex starts a hook through a shell, and tells it nothing of itself.
func (Host) Client(host.Env) ask.Client {
	const generations = 3
	for i, pid := 0, os.Getppid(); i < generations && pid > 1; i++ {
		program, args, parent := host.Process(pid)
		if name, replaced := strings.CutSuffix(filepath.Base(program), " (deleted)"); name == "codex" {
			if replaced {
				program = ""
			}
			return ask.Client{Inside: true, Program: program, Args: args}
		}
		pid = parent
	}
	return ask.Client{}
}

// provider is what a child that ignores the user's settings needs to reach the session's provider.
type provider struct {
	id string
	// settings are arguments of -c. Secrets go in env, as any user can read a command line.
	settings, env []string
}

// route holds the settings that say where a request goes. A provider's own keys are passed on unread.
type route struct {
	Provider    string                    `toml:"model_provider"`
	Providers   map[string]map[string]any `toml:"model_providers"`
	OpenAI      string                    `toml:"openai_base_url"`
	ChatGPT     string                    `toml:"chatgpt_base_url"`
	Credentials string                    `toml:"cli_auth_credentials_store"`
}

// providerOf looks up the provider that a session names, in the user's settings and in the
// arguments of the running client.
func providerOf(home, id string, args []string) (provider, error) {
	r, err := readRoute(home, args)
	if err != nil {
		return provider{}, err
	}
	id = cmp.Or(id, r.Provider, "openai")
	p := provider{id: id, settings: []string{"model_provider=" + strconv.Quote(id)}}
	for key, value := range map[string]string{"openai_base_url": r.OpenAI, "chatgpt_base_url": r.ChatGPT, "cli_auth_credentials_store": r.Credentials} {
		if value != "" {
			p.settings = append(p.settings, key+"="+strconv.Quote(value))
		}
	}
	table, defined := r.Providers[id]
	if !defined {
		if !slices.Contains([]string{"openai", "ollama", "lmstudio", "amazon-bedrock"}, id) {
			return provider{}, problem.New("%w: Codex's config.toml does not define %q", ask.ErrProvider, untrusted.Line(id, 60)).
				WithHint("define it under model_providers there, or %s", ask.HintCommand)
		}
		return p, nil
	}
	p.moveSecrets(table)
	var text bytes.Buffer
	if err := toml.NewEncoder(&text).SetTablesInline(true).Encode(map[string]map[string]map[string]any{"model_providers": {id: table}}); err != nil {
		return provider{}, err
	}
	p.settings = append(p.settings, strings.TrimSpace(text.String()))
	return p, nil
}

func (p *provider) moveSecrets(table map[string]any) {
	move := func(secret any) (name string) {
		name = fmt.Sprint("SESSION_HEALTH_PROVIDER_", len(p.env))
		p.env = append(p.env, fmt.Sprint(name, "=", secret))
		return name
	}
	if token, found := table["experimental_bearer_token"]; found && table["env_key"] == nil {
		table["env_key"] = move(token)
	}
	if headers, found := table["http_headers"].(map[string]any); found {
		named := map[string]any{}
		for header, value := range headers {
			named[header] = move(value)
		}
		own, _ := table["env_http_headers"].(map[string]any)
		maps.Copy(named, own)
		table["env_http_headers"] = named
	}
	delete(table, "experimental_bearer_token")
	delete(table, "http_headers")
}

// readRoute applies config.toml, the profile's file and each -c, as Codex does.
func readRoute(home string, args []string) (r route, err error) {
	files := []string{"config.toml"}
	for _, profile := range flagValues(args, "-p", "--profile") {
		files = append(files, filepath.Base(profile)+".config.toml")
	}
	for _, name := range files {
		path := filepath.Join(home, name)
		text, _, err := textfile.Read(path, 1<<20)
		if err == nil {
			err = r.apply(text)
		}
		if err != nil && !textfile.Missing(err) {
			return r, problem.New("%w: %s: %s", ask.ErrProvider, path, untrusted.Line(err.Error(), 160)).WithHint("correct that file")
		}
	}
	for _, setting := range flagValues(args, "-c", "--config") {
		// A value that is not TOML is a string.
		if key, value, _ := strings.Cut(setting, "="); r.apply([]byte(setting)) != nil {
			_ = r.apply([]byte(key + "=" + strconv.Quote(value)))
		}
	}
	return r, nil
}

func (r *route) apply(text []byte) error {
	before := r.Providers
	r.Providers = map[string]map[string]any{}
	err := toml.Unmarshal(text, r)
	for id, table := range before {
		maps.Copy(table, r.Providers[id])
		r.Providers[id] = table
	}
	return err
}

func flagValues(args []string, short, long string) (values []string) {
	for i, arg := range args {
		if value, joined := strings.CutPrefix(arg, long+"="); joined {
			values = append(values, value)
		} else if (arg == short || arg == long) && i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}
