package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/host/claude/settings"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// Client implements host.Consultant.
func (Host) Client(env host.Env) ask.Client {
	pid, err := strconv.Atoi(env.Getenv("CLAUDE_PID"))
	if err != nil {
		// A server is not given the variable. The client starts it, directly or through npm's launcher.
		pid = os.Getppid()
		if program, _, parent := host.Process(pid); filepath.Base(program) == "node" {
			pid = parent
		}
	}
	// An upgrade may have removed the file, and an older client is a script that Node runs.
	program, _, _ := host.Process(pid)
	isClient := strings.TrimSuffix(filepath.Base(program), ".exe") == "claude" || strings.HasSuffix(filepath.Dir(program), "/claude/versions")
	if _, gone := os.Stat(program); gone != nil || !isClient {
		program = ""
	}
	return ask.Client{Inside: err == nil, Program: program}
}

// Asker implements host.Consultant.
func (Host) Asker(env host.Env, s ask.Session) (ask.Asker, error) {
	a := asker{program: cmp.Or(s.Client.Program, "claude"), model: s.Model, provider: map[string]string{}}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); choosesProvider(name) {
			a.provider[name] = value
		}
	}
	place := env.Place(cmp.Or(s.Folder, env.Project))
	own, inProject := settings.Variables(env.Claude, place.Main, place.Folder)
	if s.Client.Inside {
		// The child reads the user's settings, which the session may have been started without.
		for name, value := range own {
			if _, inherited := a.provider[name]; !inherited && isOn(value) && (name == baseURL || strings.HasPrefix(name, "CLAUDE_CODE_USE_")) {
				return nil, problem.New("%w: your settings set %s, and the session runs without it", ask.ErrProvider, untrusted.Line(name, 60)).WithHint(ask.HintCommand)
			}
		}
		// A client can be set to keep its variables from a server.
		if why := mismatch(&s, a.provider); why != "" && len(a.provider) == 0 {
			return nil, problem.New("%w: %s", ask.ErrProvider, why).WithHint(ask.HintCommand)
		}
		return a, nil
	}
	// From the person's shell, the provider is the one that a new session would get.
	for name, value := range inProject {
		if !choosesProvider(name) {
			continue
		}
		if a.provider[name] = value; value != own[name] {
			return nil, otherProvider("the project's settings set " + untrusted.Line(name, 60))
		}
	}
	if why := mismatch(&s, a.provider); why != "" {
		return nil, otherProvider(why)
	}
	return a, nil
}

const baseURL = "ANTHROPIC_BASE_URL"

// mismatch says why some variables cannot be those that a session ran with. A transcript does not
// name its provider, but its model and the ids of its replies give most away.
func mismatch(s *ask.Session, variables map[string]string) string {
	if isOn(variables[baseURL]) {
		// Another vendor's server is set up along with the names of its models.
		var models []string
		for name, value := range variables {
			if model, _, _ := strings.Cut(strings.ToLower(value), "["); strings.HasSuffix(name, "_MODEL") && model != "" {
				models = append(models, model)
			}
		}
		used := strings.ToLower(s.Used)
		serves := func(model string) bool {
			return strings.Contains(used, model) || strings.Contains(model, used) || isClaude(model) && isClaude(used)
		}
		if len(models) > 0 && !slices.ContainsFunc(models, serves) {
			return "the session used " + untrusted.Line(s.Used, 60) + ", and this shell's " + baseURL + " is set up for " + untrusted.Line(slices.Min(models), 60)
		}
		return ""
	}
	switch {
	case s.ReplyID == "":
	case strings.HasPrefix(s.ReplyID, "msg_bdrk_") != isOn(variables["CLAUDE_CODE_USE_BEDROCK"]):
		return "only one of the session and this shell uses Bedrock"
	case strings.HasPrefix(s.ReplyID, "msg_vrtx_") != isOn(variables["CLAUDE_CODE_USE_VERTEX"]):
		return "only one of the session and this shell uses Vertex"
	case !isClaude(s.Used):
		return "the session used " + untrusted.Line(s.Used, 60) + ", and " + baseURL + " is not set"
	}
	return ""
}

func isClaude(model string) bool { return strs.ContainsAny(model, "claude", "opus", "sonnet", "haiku") }

func isOn(value string) bool { return value != "" && value != "0" && value != "false" }

func choosesProvider(name string) bool {
	return strs.HasAnyPrefix(name, "ANTHROPIC_", "CLAUDE_CODE_USE_")
}

func otherProvider(why string) error {
	return problem.New("%w: %s", ask.ErrProvider, why).WithHint("run this inside that session or with its variables, or %s", ask.HintCommand)
}

// asker runs `claude -p`.
type asker struct {
	program, model string
	// provider holds the variables that say where the request goes, and with which key.
	provider map[string]string
}

func (a asker) Provider() string { return a.provider[baseURL] }

func (a asker) Ask(ctx context.Context, q ask.Question) (ask.Reply, error) {
	child, err := ask.NewChild()
	if err != nil {
		return ask.Reply{}, err
	}
	defer child.Close()
	// Without the first variable, an @path in the text would attach that file.
	variables := map[string]string{"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "0", "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "2000"}
	if q.Long {
		variables["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = "16000"
	}
	for name, value := range variables {
		child.Env = append(child.Env, name+"="+value)
	}
	// The variables in the user's settings would beat the inherited ones, and --settings beats those.
	maps.Copy(variables, a.provider)
	pinned, _ := json.Marshal(map[string]map[string]string{"env": variables})
	args := []string{
		"-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
		"--setting-sources", "user", "--settings", child.File("settings.json", string(pinned)),
		"--system-prompt-file", child.File("system.md", q.System), "--effort", "low", "--max-turns", "2",
		"--output-format", "json", "--json-schema", strings.Join(strings.Fields(q.Schema), " "),
	}
	if a.model != "" {
		args = append(args, "--model="+a.model)
	}
	// A slash at the very start would be read as a command.
	out, err := child.Run(ctx, q, strings.TrimLeft(q.Text.String(), "/ \n"), a.program, args...)
	if err != nil {
		return ask.Reply{}, err
	}
	return a.read(out)
}

func (a asker) read(out ask.Output) (ask.Reply, error) {
	result := gjson.Parse(out.Stdout)
	if result.IsArray() { // the setting `verbose` prints every message
		result = result.Get(`#(type=="result")`)
	}
	count := func(key string) int { return host.Count(result.Get("usage." + key)) }
	reply := ask.Reply{
		JSON: []byte(cmp.Or(result.Get("structured_output").Raw, result.Get("result").Str)),
		Usage: event.Usage{
			Host: Name, Model: a.model, Input: count("input_tokens"), Output: count("output_tokens"),
			CacheRead: count("cache_read_input_tokens"), CacheCreation: count("cache_creation_input_tokens"),
		},
	}
	if usd := result.Get("total_cost_usd"); usd.Exists() {
		reply.USD = new(float64(host.NanoUSD(usd)) / 1e9)
	}
	said, status := untrusted.Line(cmp.Or(result.Get("result").Str, result.Get("subtype").Str, out.Complaint()), 200), result.Get("api_error_status").Int()
	switch cause := result.Get("api_error").Str; {
	case !out.Failed && !result.Get("is_error").Bool():
		return reply, nil
	case cause == "no_credential", status == 401, status == 403, strings.Contains(said, "/login"):
		return reply, problem.New("%w: %s", ask.ErrNoLogin, said).WithHint("run `claude` and /login, or set ANTHROPIC_API_KEY; Claude Code does not pass CLAUDE_CODE_OAUTH_TOKEN on to hooks")
	case cause == "usage_limit_reached", status == 429:
		return reply, problem.New("%w: %s", ask.ErrLimit, said).WithHint(ask.HintLimit)
	case status == 404:
		return reply, problem.New("%w: %s", ask.ErrModel, said).WithHint(ask.HintModel)
	}
	return reply, problem.New("%w: claude said: %s", ask.ErrFailed, said).WithHint("check that `claude -p hello` works, and that Claude Code is up to date")
}
