package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/host"
	"sessionhealth/internal/opinion/ask"
)

func TestADigestGoesToTheSessionsProviderOrNowhere(t *testing.T) {
	const (
		gateway = "ANTHROPIC_BASE_URL=http://127.0.0.1:9"
		setting = `{"env":{"ANTHROPIC_BASE_URL":"http://127.0.0.1:9"}}`
		sonnet  = "claude-sonnet-4-6"
	)
	for name, c := range map[string]struct {
		model, reply, variables, own, project string
		inside, refused                       bool
	}{
		"the default":                    {model: sonnet, reply: "msg_01"},
		"a gateway":                      {model: sonnet, reply: "msg_01", variables: gateway + " ANTHROPIC_MODEL=opus"},
		"a gateway in the settings":      {model: "glm-5", reply: "7", own: setting},
		"Bedrock":                        {model: sonnet, reply: "msg_bdrk_01", variables: "CLAUDE_CODE_USE_BEDROCK=1"},
		"another vendor, as before":      {model: "GLM-5", reply: "7", variables: gateway + " ANTHROPIC_DEFAULT_OPUS_MODEL=glm-5[1m]"},
		"the session's own variables":    {model: "glm-5", reply: "7", variables: gateway, project: setting, inside: true},
		"Bedrock in the session alone":   {model: sonnet, reply: "msg_bdrk_01", refused: true},
		"Vertex in the shell alone":      {model: sonnet, reply: "msg_01", variables: "CLAUDE_CODE_USE_VERTEX=1", refused: true},
		"a vendor in the session alone":  {model: "glm-5", reply: "7", refused: true},
		"a vendor in the shell alone":    {model: sonnet, reply: "msg_01", variables: gateway + " ANTHROPIC_MODEL=kimi-k2", refused: true},
		"two other vendors":              {model: "glm-5", reply: "7", variables: gateway + " ANTHROPIC_MODEL=kimi-k2", refused: true},
		"a server that a project names":  {model: sonnet, reply: "msg_01", project: setting, refused: true},
		"variables that were kept back":  {model: "glm-5", reply: "7", inside: true, refused: true},
		"settings that the session left": {model: sonnet, reply: "msg_01", own: setting, inside: true, refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, variable := range os.Environ() {
				if name, _, _ := strings.Cut(variable, "="); choosesProvider(name) {
					t.Setenv(name, "")
					_ = os.Unsetenv(name)
				}
			}
			for variable := range strings.FieldsSeq(c.variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			dirs, folder := config.Dirs{Claude: t.TempDir(), Project: t.TempDir()}, t.TempDir()
			for dir, text := range map[string]string{dirs.Claude: c.own, filepath.Join(folder, ".claude"): c.project} {
				if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "settings.json"), []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			_, err := Host{}.Asker(host.Env{Dirs: dirs}, ask.Session{Folder: folder, Used: c.model, ReplyID: c.reply, Client: ask.Client{Inside: c.inside}})
			if errors.Is(err, ask.ErrProvider) != c.refused {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestWhatTheChildsOutputMeans(t *testing.T) {
	const answered = `{"type":"result","result":"","structured_output":{"concern":7},"total_cost_usd":0.5,"usage":{"input_tokens":9}}`
	for _, stdout := range []string{answered, `[{"type":"system"},` + answered + `]`} {
		if r, err := (asker{}).read(ask.Output{Stdout: stdout}); err != nil || string(r.JSON) != `{"concern":7}` || *r.USD != 0.5 || r.Usage.Input != 9 {
			t.Errorf("%s gives %+v and %v", stdout, r, err)
		}
	}
	for members, want := range map[string]error{
		`"api_error":"no_credential"`:       ask.ErrNoLogin,
		`"api_error":"usage_limit_reached"`: ask.ErrLimit,
		`"api_error_status":404`:            ask.ErrModel,
		`"api_error_status":529`:            ask.ErrFailed,
	} {
		if _, err := (asker{}).read(ask.Output{Stdout: `{"subtype":"success","is_error":true,` + members + `}`, Failed: true}); !errors.Is(err, want) {
			t.Errorf("%s gives %v", members, err)
		}
	}
	if _, err := (asker{}).read(ask.Output{Stderr: "error: unknown option '--safe-mode'\n", Failed: true}); err == nil || !strings.Contains(err.Error(), "--safe-mode") {
		t.Errorf("an old client gives %v", err)
	}
}
