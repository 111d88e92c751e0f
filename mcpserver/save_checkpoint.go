package mcpserver

import (
	"context"

	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/briefing"
)

type checkpointArguments struct {
	Goal       string   `json:"goal,omitempty"`
	Decisions  []string `json:"decisions,omitempty" jsonschema:"What was chosen, and why"`
	Pending    []string `json:"pending,omitempty" jsonschema:"Work still to do; replaces your last list"`
	Context    []string `json:"context,omitempty" jsonschema:"Anything else needed to carry on"`
	Unresolved []string `json:"unresolved,omitempty" jsonschema:"Open errors and questions; replaces your last list"`
	Facts      []string `json:"facts,omitempty" jsonschema:"Kept word for word for good. Start each with CONSTRAINT:, CORRECTION:, REJECTED: or ID:"`
	Name       string   `json:"name,omitempty" jsonschema:"Save one thread under this name, for reground in a later session"`
	sessionArgument
}

var saveCheckpoint = tool[checkpointArguments, *briefing.CheckpointResult]{
	name:  "save_checkpoint",
	title: "Save a checkpoint",
	description: "Save what must survive compaction or /clear. The goal, the user's constraints, modified files and failing checks " +
		"are taken from the transcript; add what only you know, one line each.",
	writes: true,
	limit:  shortResult,
	call: func(ctx context.Context, m *monitor.Monitor, q monitor.Query, in checkpointArguments) (*briefing.CheckpointResult, error) {
		return briefing.Checkpoint(ctx, m, q, briefing.CheckpointRequest{
			Goal: in.Goal, Name: in.Name, Decisions: in.Decisions, Pending: in.Pending, Context: in.Context, Unresolved: in.Unresolved, Facts: in.Facts,
		})
	},
}
