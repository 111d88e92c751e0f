package mcpserver_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/mcpserver"
)

// answersTo serves some lines, and returns the answers by their ids.
func (r *rig) answersTo(lines ...string) map[string]gjson.Result {
	var out bytes.Buffer
	r.must(mcpserver.Serve(r.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, r.options()))
	answers := map[string]gjson.Result{}
	for line := range strings.Lines(out.String()) {
		if !json.Valid([]byte(line)) {
			r.Fatalf("not JSON: %.200s", line)
		}
		answers[gjson.Get(line, "id").Raw] = gjson.Parse(line)
	}
	return answers
}

func TestARequestOverTheLimitIsRefusedAndTheServerGoesOn(t *testing.T) {
	r := newRig(t)
	params := `"params":{"name":"save_checkpoint","arguments":{"id":9,"goal":"` + strings.Repeat(`}\"\\ x`, 700_000) + `"}}`
	answers := r.answersTo(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call",`+params+`}`,
		`{"method":"tools/call",`+params+`,"jsonrpc":"2.0","id":"last"}`,
		`{"jsonrpc":"2.0","method":"notifications/progress",`+params+`}`,
		`{"jsonrpc":"2.0","id":3,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":4,"method":"prompts/get",`+params+`}`,
	)
	r.want(answers["1"].Get("result").Raw, "over 4 MiB", `"isError":true`, `"resultType":"complete"`)
	r.want(answers[`"last"`].Get("result").Raw, "over 4 MiB")
	r.want(answers["4"].Get("error.message").Str, "over 4 MiB")
	if !answers["3"].Get("result").Exists() || len(answers) != 4 {
		t.Errorf("got %v", answers)
	}
}

func TestTheLargestCheckpointIsWithinTheLimit(t *testing.T) {
	r := newRig(t)
	r.session("s1", 1000, 0)
	list := "[" + strings.Join(slices.Repeat([]string{`"` + strings.Repeat(`\u00e9`, 1000) + `"`}, 100), ",") + "]"
	arguments := `{"facts":` + list + `,"decisions":` + list + `,"pending":` + list + `,"context":` + list + `,"unresolved":` + list + `}`
	answers := r.answersTo(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save_checkpoint","arguments":` + arguments + `}}`)
	r.want(answers["1"].Raw, "Saved.")
}

func TestErrorsAreNoLongerThanResults(t *testing.T) {
	r, long := newRig(t), strings.Repeat("é", 50_000)
	answers := r.answersTo(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save_checkpoint","arguments":{"facts":[`+strings.Repeat("1,", 5000)+`1]}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"reground","arguments":{"`+long+`":1}}}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"`+long+`"}}`,
		`{"jsonrpc":"2.0","id":4,"method":"`+long+`"}`,
	)
	for _, id := range []string{"1", "2", "3", "4"} {
		if answer := answers[id].Raw; len(answer) > 4000 || !strings.Contains(answer, "…") {
			t.Errorf("%s has %d bytes: %.200s", id, len(answer), answer)
		}
	}
}
