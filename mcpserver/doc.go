// Package mcpserver serves the tools and prompts over MCP on standard input and output.
// A handler holds no rule, and nothing here writes to the output except through the protocol.
package mcpserver
