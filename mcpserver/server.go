package mcpserver

import (
	"context"
	_ "embed" // for the instructions
	"errors"
	"io"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/rs/zerolog"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/plumbing/version"
)

//go:embed instructions.md
var instructions string

// Options configure a server.
type Options struct {
	// Getenv reads the environment.
	Getenv func(string) string
	// Allow lists more folders that a tool's `session` argument may reach.
	Allow []string
}

// Serve answers requests until the input ends or ctx is cancelled, both of which are a
// clean end. Calls that are under way when the input ends are still answered.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := server.NewMCPServer("session-health", version.String(),
		server.WithInstructions(instructions), server.WithToolCapabilities(false), server.WithPromptCapabilities(false),
		server.WithInputSchemaValidation(), server.WithRecovery(),
		server.WithHooks(&server.Hooks{OnBeforeCallTool: []server.OnBeforeCallToolFunc{allowNullArguments}}))
	for _, add := range []func(*server.MCPServer, Options) error{
		contextPressure.add, sessionPatterns.add, recentDetections.add, sessionStatus.add,
		shouldCompact.add, saveCheckpoint.add, reground.add, contextAudit.add, sessionCost.add, recall.add,
	} {
		if err := add(s, options); err != nil {
			return err
		}
	}
	if monitor.New("", options.Getenv).Settings.SecondOpinion.Enabled {
		if err := secondOpinion.add(s, options); err != nil {
			return err
		}
	}
	addPrompts(s)
	stdio := server.NewStdioServer(s)
	stdio.SetErrorLogger(log.New(zerolog.New(os.Stderr).With().Timestamp().Logger(), "", 0))
	calls := newOpenCalls(in, out)
	if err := stdio.Listen(ctx, calls, calls); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// allowNullArguments serves the clients that send null for no arguments, which the schema refuses.
func allowNullArguments(_ context.Context, _ any, request *mcp.CallToolRequest) {
	if string(request.Params.RawArguments) == "null" {
		request.Params.RawArguments = nil
	}
}
