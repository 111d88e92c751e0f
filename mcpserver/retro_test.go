package mcpserver_test

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestRetroHasTheAgentRunInsightsAndAskFirst(t *testing.T) {
	r := newRig(t).connect("")
	result, err := r.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "retro"})
	r.must(err)
	r.want(result.Messages[0].Content.(*mcp.TextContent).Text, "session-health insights --reader HOST", "claude, codex", "insights --json --answers FILE", "run: session-health insights --json", "Change no file before it")
}
