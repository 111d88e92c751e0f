// Package ask puts one question to a model, through a program that the person already has. It
// opens no connection itself, and knows neither the hosts nor what is asked.
package ask

import (
	"context"
	"errors"

	"sessionhealth/internal/event"
	"sessionhealth/internal/untrusted"
)

// Asker is a way to reach a model.
type Asker interface {
	// Ask may return the cost in a Reply along with an error.
	Ask(ctx context.Context, q Question) (Reply, error)
	// Provider tells apart the places that one client can send a question to.
	Provider() string
}

// Question is what a model is sent.
type Question struct {
	// System and Schema are the product's own words. Schema is a JSON Schema of an object.
	System, Schema string
	Text           untrusted.Sendable
	// Long is set if the answer may take minutes, and thousands of tokens.
	Long bool
}

// Reply is what came back. Its JSON is foreign text.
type Reply struct {
	JSON []byte
	// Usage names the model and counts the tokens, as far as the program said.
	Usage event.Usage
	// USD is nil if the program gave no price.
	USD *float64
}

// Session says whose model is meant.
type Session struct {
	// Folder is where the session ran, if that is known.
	Transcript, Folder string
	// Model is the one to ask. Used is the one that the session last used, and ReplyID the id that
	// its provider gave to that reply.
	Model, Used, ReplyID string
	Client               Client
}

// Client is the running client that this process belongs to. It is the zero value in the person's
// own shell.
type Client struct {
	// Inside is set if the environment is the one that the session runs in.
	Inside bool
	// Program and Args are empty where the system does not show them.
	Program string
	Args    []string
}

// The faults that a person can be told of. Each is wrapped with a hint.
var (
	ErrNoProgram = errors.New("the program that reaches the model was not found")
	ErrNoLogin   = errors.New("the client has no login")
	ErrLimit     = errors.New("a usage limit was reached")
	ErrModel     = errors.New("the provider does not offer the model")
	ErrProvider  = errors.New("the session's own provider cannot be reached from here")
	ErrTimeout   = errors.New("no answer came in time")
	ErrNonsense  = errors.New("the answer was not of the form that was asked for")
	ErrFailed    = errors.New("the request failed")
)

// The hints that several askers share.
const (
	HintModel   = "set second_opinion.model to a model that your account has"
	HintLimit   = "wait for the limit to reset"
	HintCommand = "set second_opinion.command to a program that reaches a model"
)
