package mcpserver

import (
	"bufio"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// maxRequest has room for the largest checkpoint that is accepted, with its text escaped.
const maxRequest = 4 << 20

// readRequest reads one line. Of a line over maxRequest it returns only an outline.
func readRequest(in *bufio.Reader) (line []byte, tooLarge bool, err error) {
	var o outline
	for {
		var part []byte
		part, err = in.ReadSlice('\n')
		if !tooLarge && len(line)+len(part) > maxRequest {
			tooLarge = true
			o.add(line)
		}
		if tooLarge {
			o.add(part)
			line = o.text
		} else {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLarge, err
		}
	}
}

// An outline is a JSON object with its nested values emptied. A request's id may come after
// its arguments, so it can be found only by passing over them.
type outline struct {
	text              []byte
	depth             int
	inString, escaped bool
}

func (o *outline) add(part []byte) {
	const largest = 4096
	for _, c := range part {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case c == '"':
			o.inString = !o.inString
		case o.inString:
			o.escaped = c == '\\'
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.text) < largest && (o.inString || c > ' ') {
			o.text = append(o.text, c)
		}
	}
}

// refusal answers a request that is too large. It is nil for a notification.
func refusal(outline []byte) []byte {
	id := gjson.GetBytes(outline, "id")
	if !id.Exists() && json.Valid(outline) {
		return nil
	}
	var to mcp.RequestId
	_ = json.Unmarshal([]byte(id.Raw), &to) // with no usable id, the answer's is null
	text := problem.New("the request is over %d MiB, so nothing was done", maxRequest>>20).WithHint("send less text").Error()
	var answer any = mcp.NewJSONRPCError(to, mcp.INVALID_REQUEST, text, nil)
	if gjson.GetBytes(outline, "method").Str == string(mcp.MethodToolsCall) && !to.IsNil() {
		// Protocol 2026-07-28 requires the type, and earlier ones allow any further member.
		result := mcp.NewToolResultError(text)
		result.SetResultType(mcp.ResultTypeComplete)
		answer = mcp.NewJSONRPCResultResponse(to, result)
	}
	message, _ := json.Marshal(answer)
	return append(message, '\n')
}

// shortenError cuts the text of an error to the size of a result. mcp-go quotes whatever it
// refuses, and names every wrong element of a list.
func shortenError(message []byte) []byte {
	if len(message) <= shortResult {
		return message
	}
	text := gjson.GetBytes(message, "error.message")
	if gjson.GetBytes(message, "result.isError").Bool() {
		text = gjson.GetBytes(message, "result.content.0.text")
	}
	if len(text.Str) <= shortResult || text.Index == 0 {
		return message
	}
	const enough = 1000
	short, _ := json.Marshal(untrusted.Cut(text.Str, enough))
	return slices.Concat(message[:text.Index], short, message[text.Index+len(text.Raw):])
}
