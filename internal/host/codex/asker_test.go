package codex

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/opinion/ask"
)

func codexHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestTheChildIsGivenTheSessionsProvider(t *testing.T) {
	home := codexHome(t, map[string]string{
		"config.toml":      "\ufeffmodel_provider = 'ours'\r\n[model_providers.ours]\r\nname = 'Ours'\r\nbase_url = 'http://127.0.0.1:1'\r\n",
		"work.config.toml": "openai_base_url = 'http://127.0.0.1:2'\n",
	})
	for _, c := range []struct{ id, args, want, not string }{
		{"ours", "", "127.0.0.1:1", "openai"},
		{"", "", `model_provider="ours"`, "openai"},
		{"openai", "", `model_provider="openai"`, "127.0.0.1"},
		{"openai", "--profile work", `openai_base_url="http://127.0.0.1:2"`, "ours"},
		{"ours", "exec -c model_providers.ours.base_url=http://127.0.0.1:3", "127.0.0.1:3", "127.0.0.1:1"},
		{"new", `--config=model_providers.new={base_url="http://127.0.0.1:4"}`, "127.0.0.1:4", "ours"},
	} {
		p, err := providerOf(home, c.id, strings.Fields(c.args))
		if got := strings.Join(p.settings, " "); err != nil || !strings.Contains(got, c.want) || strings.Contains(got, c.not) {
			t.Errorf("%q with %q gives %s and %v", c.id, c.args, got, err)
		}
	}
}

func TestAProviderThatCannotBeFoundIsNotReplaced(t *testing.T) {
	for id, config := range map[string]string{"ours": "", "openai": "openai_base_url = 'http"} {
		if _, err := providerOf(codexHome(t, map[string]string{"config.toml": config}), id, nil); !errors.Is(err, ask.ErrProvider) {
			t.Errorf("%s in %q gives %v", id, config, err)
		}
	}
}

func TestAProvidersSecretsStayOffTheCommandLine(t *testing.T) {
	const config = "[model_providers.ours]\nexperimental_bearer_token = 'dummy-one'\nhttp_headers = { X-Key = 'dummy-two' }\n"
	p, err := providerOf(codexHome(t, map[string]string{"config.toml": config}), "ours", nil)
	line := strings.Join(p.settings, " ")
	if err != nil || strings.Contains(line, "dummy") || !strings.Contains(line, "env_key = 'SESSION_HEALTH_PROVIDER_0'") || !strings.Contains(line, "X-Key = 'SESSION_HEALTH_PROVIDER_1'") {
		t.Errorf("got %s and %v", line, err)
	}
	if !slices.Equal(p.env, []string{"SESSION_HEALTH_PROVIDER_0=dummy-one", "SESSION_HEALTH_PROVIDER_1=dummy-two"}) {
		t.Errorf("the variables are %v", p.env)
	}
}

func TestTheCatalogHoldsOneModelWithNoTools(t *testing.T) {
	const bundled = `{"models":[{"slug":"a","tool_mode":"code","mark":1},{"slug":"b","apply_patch_tool_type":"freeform","mark":2}]}`
	for model, want := range map[string]string{"": `[["a",1,null,null]]`, "b": `[["b",2,null,null]]`, "own": `[["own",1,null,null]]`} {
		if catalog, _ := toollessCatalog(bundled, model); gjson.Get(catalog, "models.#.[slug,mark,tool_mode,apply_patch_tool_type]").Raw != want {
			t.Errorf("%q gives %s", model, catalog)
		}
	}
	if catalog, _ := toollessCatalog("error: unknown command", "a"); catalog != "" {
		t.Errorf("an old client gives %s", catalog)
	}
}

func TestWhatTheChildsOutputMeans(t *testing.T) {
	r, err := readAnswer(ask.Output{Stdout: `{"type":"item.completed","item":{"type":"agent_message","text":"﹩5"}}` + "\n" +
		`{"type":"turn.completed","usage":{"input_tokens":900,"cached_input_tokens":100,"output_tokens":7}}`}, "a")
	if err != nil || string(r.JSON) != "$5" || r.Usage.Input != 800 || r.Usage.CacheRead != 100 || r.Usage.Output != 7 {
		t.Errorf("got %+v and %v", r, err)
	}
	for message, want := range map[string]error{
		"unexpected status 401 Unauthorized":    ask.ErrNoLogin,
		"Missing environment variable: `A_KEY`": ask.ErrNoLogin,
		"You’ve hit your usage limit.":          ask.ErrLimit,
		"The model a does not exist":            ask.ErrModel,
		"stream disconnected":                   ask.ErrFailed,
	} {
		if _, err := readAnswer(ask.Output{Stdout: `{"type":"turn.failed","error":{"message":"` + message + `"}}`, Failed: true}, "a"); !errors.Is(err, want) {
			t.Errorf("%s gives %v", message, err)
		}
	}
}
