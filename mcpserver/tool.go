package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// The sizes of a result, which takes up the agent's context too.
const (
	shortResult = 4000
	longResult  = 8000
)

// sessionArgument is the argument that every tool takes.
type sessionArgument struct {
	Session string `json:"session,omitempty" jsonschema:"Another session's id or path"`
}

func (a sessionArgument) session() string { return a.Session }

// A tool is the definition and the handler of one tool. Its schemas come from In and Out.
type tool[In interface{ session() string }, Out interface{ Shrink() bool }] struct {
	name, title, description string
	// alwaysLoad keeps the host from hiding the description until the agent searches for it.
	alwaysLoad bool
	// sends is set for a tool that reaches outside the machine.
	writes, sends bool
	limit         int
	call          func(context.Context, *monitor.Monitor, monitor.Query, In) (Out, error)
}

func (t tool[In, Out]) add(s *server.MCPServer, options Options) error {
	input, err := schemaOf[In](true)
	if err != nil {
		return err
	}
	output, err := schemaOf[Out](false)
	if err != nil {
		return err
	}
	definition := mcp.Tool{
		Name: t.name, Description: t.description, RawInputSchema: input, RawOutputSchema: output,
		Annotations: mcp.ToolAnnotation{Title: t.title, ReadOnlyHint: new(!t.writes), DestructiveHint: new(false), OpenWorldHint: new(t.sends)},
	}
	if t.alwaysLoad {
		definition.Meta = &mcp.Meta{AdditionalFields: map[string]any{"anthropic/alwaysLoad": true}}
	}
	s.AddTool(definition, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, err := t.handle(ctx, &request, options)
		if err != nil {
			return mcp.NewToolResultError(untrusted.Cut(err.Error(), shortResult)), nil
		}
		return mcp.NewToolResultStructured(json.RawMessage(text), text), nil
	})
	return nil
}

func (t tool[In, Out]) handle(ctx context.Context, request *mcp.CallToolRequest, options Options) (string, error) {
	var in In
	if err := request.BindArguments(&in); err != nil {
		return "", problem.New("the arguments do not fit %s: %w", t.name, err).WithHint("see its input schema")
	}
	q := monitor.Query{Session: strings.TrimSpace(in.session()), Remote: true, Allowed: options.Allow}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		q.Client = session.GetClientInfo().Name
	}
	if meta, err := json.Marshal(request.Params.Meta); err == nil {
		q.Meta = gjson.ParseBytes(meta)
		q.Client = cmp.Or(q.Client, q.Meta.Get(`io\.modelcontextprotocol/clientInfo.name`).Str)
	}
	// The settings are loaded for each call, as the server outlives any edit to them.
	out, err := t.call(ctx, monitor.New("", options.Getenv), q, in)
	if err != nil {
		return "", err
	}
	for {
		var buf bytes.Buffer
		encoder := json.NewEncoder(&buf)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(out); err != nil || buf.Len() <= t.limit || !out.Shrink() {
			return strings.TrimSpace(buf.String()), err
		}
	}
}
