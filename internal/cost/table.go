package cost

// TableDate is the day on which the table was last checked against its sources:
//   - Claude from Sonnet 4, Opus 4.5 and Haiku 4.5 on: what Claude Code 2.1.358 charges.
//   - Mythos 5 and 5.1, and Opus 4.1: Anthropic's pricing page.
//   - GPT-6.3 Astra, GPT-6.2, GPT-6.1 Terra and GPT-5.6 Sol: OpenAI's model pages. The last is a
//     promotion, promised until at least 2026-11-21, on $5 and $30.
//   - Mythos 5.2 and the other GPT-6 models: the vendors' lists, as public repositories quote them.
//   - The rest: ccusage 20.0.24.
const TableDate = "2026-12-29"

// A row is a model's list price, in dollars for a million tokens. A write to the cache costs
// 1.25 times the input price, or twice for one that lasts an hour.
type row struct {
	model               string
	input, output, read float64
	// fast multiplies every price in fast mode. It is 0 for a model with no such mode.
	fast float64
	long surcharge
	// minutes is how long an unused cache lasts, unless the host asked for an hour.
	minutes int
}

// A surcharge multiplies the prices of a whole request whose context is above a size.
type surcharge struct {
	above         int
	input, output float64
}

var (
	none      = surcharge{}
	above100k = surcharge{100_000, 5, 5}
	above272k = surcharge{272_000, 2, 1.5}
)

var table = [...]row{
	{"claude-fable-5-2", 8, 40, 0.2, 2, none, 5},
	{"claude-fable-5-1", 10, 50, 0.25, 0, none, 5},
	{"claude-fable-5", 10, 50, 1, 0, none, 5},
	{"claude-mythos-5-2", 8, 40, 0.2, 2, none, 5},
	{"claude-mythos-5-1", 10, 50, 0.25, 0, none, 5},
	{"claude-mythos-5", 10, 50, 1, 0, none, 5},
	{"claude-opus-5-6", 4, 20, 0.2, 2, none, 5},
	{"claude-opus-5-5", 4, 20, 0.2, 2, none, 5},
	{"claude-opus-5", 5, 25, 0.5, 2, none, 5},
	{"claude-opus-4-8", 5, 25, 0.5, 2, none, 5},
	{"claude-opus-4-7", 5, 25, 0.5, 6, none, 5},
	{"claude-opus-4-6", 5, 25, 0.5, 6, none, 5},
	{"claude-opus-4-5", 5, 25, 0.5, 0, none, 5},
	{"claude-opus-4-1", 15, 75, 1.5, 0, none, 5},
	{"claude-opus-4", 15, 75, 1.5, 0, none, 5},
	{"claude-sonnet-5-6", 2, 10, 0.1, 0, none, 5},
	{"claude-sonnet-5-5", 2, 10, 0.1, 0, none, 5},
	{"claude-sonnet-5", 2, 10, 0.2, 0, none, 5},
	{"claude-sonnet-4-6", 3, 15, 0.3, 0, none, 5},
	{"claude-sonnet-4-5", 3, 15, 0.3, 0, none, 5},
	{"claude-sonnet-4", 3, 15, 0.3, 0, none, 5},
	{"claude-3-7-sonnet", 3, 15, 0.3, 0, none, 5},
	{"claude-3-5-sonnet", 3, 15, 0.3, 0, none, 5},
	{"claude-haiku-5-5", 0.1, 0.5, 0.01, 0, above100k, 5},
	{"claude-haiku-4-5", 1, 5, 0.1, 0, none, 5},
	{"claude-3-5-haiku", 0.8, 4, 0.08, 0, none, 5},

	{"gpt-6.3-astra", 8, 40, 0.4, 2, above272k, 30},
	{"gpt-6.2-astra", 8, 40, 0.4, 2, above272k, 30},
	{"gpt-6.2-sol", 2, 10, 0.1, 2, above272k, 30},
	{"gpt-6.1-sol", 2, 10, 0.1, 2, above272k, 30},
	{"gpt-6.1-terra", 1, 5, 0.05, 2, above272k, 30},
	{"gpt-6-astra", 10, 50, 1, 2, above272k, 30},
	{"gpt-6-sol", 2, 10, 0.2, 2, above272k, 30},
	{"gpt-6-luna", 0.1, 0.5, 0.01, 2, above272k, 30},
	{"gpt-5.6-sol", 4, 20, 0.4, 2, above272k, 30},
	{"gpt-5.6-terra", 2, 12, 0.2, 2, above272k, 30},
	{"gpt-5.6-luna", 0.2, 1.2, 0.02, 2, above272k, 30},
	{"codex-auto-review", 0.2, 1.2, 0.02, 2, above272k, 30},
	{"gpt-daybreak-blue-latest", 4, 20, 0.4, 0, none, 30},
	{"gpt-daybreak-red-latest", 12.5, 75, 1.25, 0, none, 30},
	{"gpt-5.5", 5, 30, 0.5, 2.5, above272k, 10},
	{"gpt-5.4", 2.5, 15, 0.25, 2, above272k, 10},
	{"gpt-5.4-mini", 0.75, 4.5, 0.075, 0, none, 10},
	{"gpt-5.4-nano", 0.2, 1.25, 0.02, 0, none, 10},
	{"gpt-5.3-codex", 1.75, 14, 0.175, 2, none, 10},
	{"gpt-5.3-codex-spark", 1.75, 14, 0.175, 0, none, 10},
	{"gpt-5.2", 1.75, 14, 0.175, 0, none, 10},
	{"gpt-5.2-codex", 1.75, 14, 0.175, 0, none, 10},
	{"gpt-5.1", 1.25, 10, 0.125, 0, none, 10},
	{"gpt-5.1-codex", 1.25, 10, 0.125, 0, none, 10},
	{"gpt-5.1-codex-max", 1.25, 10, 0.125, 0, none, 10},
	{"gpt-5.1-codex-mini", 0.25, 2, 0.025, 0, none, 10},
	{"gpt-5", 1.25, 10, 0.125, 0, none, 10},
	{"gpt-5-codex", 1.25, 10, 0.125, 0, none, 10},
	{"gpt-5-mini", 0.25, 2, 0.025, 0, none, 10},
}
