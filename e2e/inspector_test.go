//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

func TestInspectorListsAndCallsEveryTool(t *testing.T) {
	inspector := filepath.Join(needOnce(t), ".bin", "mcp-inspector")
	w := newWorld(t)
	w.tell(story.New().Prompt("Add a health endpoint.").Tokens(42_000).Say("Done."))
	server := filepath.Join(w.root, "session-health") // the Inspector splits a command at its spaces
	w.must(os.Symlink(binary, server))
	inspect := func(args ...string) gjson.Result {
		return gjson.Parse(w.isolated(append([]string{"env", "HOME=" + w.home, inspector, "--cli", server, "serve", "--method"}, args...)...))
	}
	tools := inspect("tools/list").Get("tools.#.name").Array()
	if len(tools) != 10 {
		t.Fatalf("listed %v", tools)
	}
	for _, tool := range tools {
		request := []string{"tools/call", "--tool-name", tool.Str}
		if tool.Str == "recall" {
			request = append(request, "--tool-arg", "query=health")
		}
		if result := inspect(request...); result.Get("isError").Bool() || result.Get("structuredContent.advice").Str == "" {
			t.Errorf("%s: %s", tool.Str, result.Raw)
		}
	}
}
