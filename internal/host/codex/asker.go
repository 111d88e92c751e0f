package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// Asker implements host.Consultant.
func (Host) Asker(env host.Env, s ask.Session) (ask.Asker, error) {
	p, err := providerOf(env.Codex, readMeta(s.Transcript).Get("model_provider").Str, s.Client.Args)
	return asker{cmp.Or(s.Client.Program, "codex"), s.Model, p}, err
}

// asker runs `codex exec`.
type asker struct {
	program, model string
	provider       provider
}

func (a asker) Provider() string { return a.provider.id }

func (a asker) Ask(ctx context.Context, q ask.Question) (ask.Reply, error) {
	schema, err := ask.Strict(q.Schema)
	if err != nil {
		return ask.Reply{}, err
	}
	child, err := ask.NewChild()
	if err != nil {
		return ask.Reply{}, err
	}
	defer child.Close()
	child.Env = a.provider.env
	bundled, err := child.Run(ctx, q, "", a.program, "debug", "models", "--bundled")
	if err != nil {
		return ask.Reply{}, err
	}
	catalog, model := toollessCatalog(bundled.Stdout, a.model)
	if catalog == "" {
		return ask.Reply{}, problem.New("%w: codex lists no models: %s", ask.ErrFailed, bundled.Complaint()).WithHint("upgrade Codex, or %s", ask.HintCommand)
	}
	args := []string{
		"exec", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check", "-s", "read-only",
		"--json", "--output-schema", child.File("schema.json", schema), "--model=" + model,
	}
	for feature := range strings.FieldsSeq("hooks plugins apps shell_tool view_image goals image_generation sleep_tool") {
		args = append(args, "--disable", feature)
	}
	for _, setting := range append([]string{
		"model_instructions_file=" + strconv.Quote(child.File("system.md", q.System)),
		"model_catalog_json=" + strconv.Quote(child.File("catalog.json", catalog)),
		"model_reasoning_effort=low", "project_doc_max_bytes=0", "skills.include_instructions=false", "web_search=disabled",
		"include_permissions_instructions=false", "include_environment_context=false", "include_collaboration_mode_instructions=false",
		"agents.enabled=false", "tools.experimental_request_user_input.enabled=false", "analytics.enabled=false",
	}, a.provider.settings...) {
		args = append(args, "-c", setting)
	}
	// $name would load that skill. A model reads the small dollar sign as the same thing.
	out, err := child.Run(ctx, q, strings.ReplaceAll(q.Text.String(), "$", "﹩"), a.program, append(args, "-")...)
	if err != nil {
		return ask.Reply{}, err
	}
	return readAnswer(out, model)
}

// toollessCatalog returns a list of one model, from whose entry the tools are taken that no flag
// turns off. A model that Codex does not list borrows the first entry.
func toollessCatalog(bundled, model string) (catalog, slug string) {
	var list struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if json.Unmarshal([]byte(bundled), &list) != nil || len(list.Models) == 0 || list.Models[0] == nil {
		return "", ""
	}
	entry := list.Models[0]
	for _, m := range list.Models {
		if model != "" && gjson.ParseBytes(m["slug"]).Str == model {
			entry = m
		}
	}
	if slug = gjson.ParseBytes(entry["slug"]).Str; model != "" && model != slug {
		slug = model
		entry["slug"], _ = json.Marshal(model)
		entry["use_responses_lite"] = json.RawMessage("false") // only OpenAI's own servers know that form
	}
	for key, value := range map[string]string{
		"tool_mode": "null", "apply_patch_tool_type": "null", "multi_agent_version": "null",
		"experimental_supported_tools": "[]", "supports_search_tool": "false",
	} {
		entry[key] = json.RawMessage(value)
	}
	list.Models = append(list.Models[:0], entry)
	text, _ := json.Marshal(list)
	return string(text), slug
}

func readAnswer(out ask.Output, model string) (ask.Reply, error) {
	reply, failure := ask.Reply{Usage: event.Usage{Host: Name, Model: model}}, out.Complaint()
	gjson.ForEachLine(out.Stdout, func(line gjson.Result) bool {
		switch line.Get("type").Str {
		case "item.completed":
			if line.Get("item.type").Str == "agent_message" {
				reply.JSON = []byte(strings.ReplaceAll(line.Get("item.text").Str, "﹩", "$"))
			}
		case "turn.completed":
			u := &reply.Usage
			u.CacheRead, u.Output = host.Count(line.Get("usage.cached_input_tokens")), host.Count(line.Get("usage.output_tokens"))
			u.Input = max(host.Count(line.Get("usage.input_tokens"))-u.CacheRead, 0)
		case "turn.failed":
			failure = untrusted.Line(host.ErrorText(line.Get("error.message").Str), 200)
		}
		return true
	})
	switch lower := strings.ToLower(failure); {
	case !out.Failed:
		return reply, nil
	case strings.Contains(lower, "missing environment variable"):
		return reply, problem.New("%w: %s", ask.ErrNoLogin, failure).
			WithHint("set it; for the agent's tool, also name it in env_vars under [mcp_servers.session-health] in Codex's config.toml")
	case strs.ContainsAny(lower, "401", "unauthorized"):
		return reply, problem.New("%w: %s", ask.ErrNoLogin, failure).WithHint("run `codex login`, or set the provider's key")
	case strs.ContainsAny(lower, "usage limit", "429", "quota"):
		return reply, problem.New("%w: %s", ask.ErrLimit, failure).WithHint(ask.HintLimit)
	case strings.Contains(lower, "model"):
		return reply, problem.New("%w: %s", ask.ErrModel, failure).WithHint(ask.HintModel)
	}
	return reply, problem.New("%w: codex said: %s", ask.ErrFailed, failure).WithHint("check that `codex exec hello` works, and that Codex and session-health are up to date")
}
