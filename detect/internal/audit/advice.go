package audit

import (
	"fmt"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// culprits adds up what each file, command and hook has cost.
type culprits struct {
	results, calls Tally
	// examples holds one call for each name in calls, and one for each tool.
	examples map[string]*openCall
	// added holds the text that the host added by itself, and times how often it did.
	added sizes
	times map[origin]int
}

func (c *culprits) note(p *piece) {
	name := p.tool
	if p.call != nil {
		name = p.call.key()
	}
	switch p.category {
	case categoryResults:
		c.results[name] += p.tokens
	case categoryInputs:
		c.calls[name]++
		c.examples[name], c.examples[p.tool] = p.call, p.call
	}
	c.added.add(p.origins)
	for o := range p.origins {
		c.times[o]++
	}
}

func (c *openCall) name() string { return (&track.Call{Tool: c.tool, Label: c.label}).Name() }

// key is equal for calls about the same thing. Commands whose labels were cut short may only start alike.
func (c *openCall) key() string {
	if c.shell && strings.HasSuffix(c.label, "…") {
		return fmt.Sprint(c.name(), c.input)
	}
	return c.name()
}

// recommend puts the baseline first where that is most of the context.
func (c *culprits) recommend(a *Audit) []string {
	baseline, named := c.baselineAdvice(a)
	growth := slices.Concat([]string{c.resultsAdvice(a), thinkingAdvice(a)}, c.addedAdvice(a, named), []string{c.overused(a)})
	advice := slices.Concat(growth, baseline)
	if a.Live.Tokens != nil && 2*a.Live.Baseline >= *a.Live.Tokens {
		advice = slices.Concat(baseline, growth)
	}
	if advice = slices.DeleteFunc(advice, func(text string) bool { return text == "" }); len(advice) == 0 {
		return []string{"No one thing stands out: the tokens are evenly spread."}
	}
	return advice
}

// percent returns a category's share of the whole transcript.
func (a *Audit) percent(category string) float64 {
	return 100 * float64(a.Breakdown[category]) / float64(max(a.TotalEstimatedTokens, 1))
}

func (c *culprits) resultsAdvice(a *Audit) string {
	share := a.percent(categoryResults)
	if share <= 35 || len(c.results) == 0 {
		return ""
	}
	worst := c.results.Ranked()[0]
	return fmt.Sprintf("Tool results are %.0f%% of the text since the session began. The costliest is %s: about %s tokens in %s. %s",
		share, c.examples[worst].name(), strs.Number(c.results[worst]), strs.Count(c.calls[worst], "call"), remedyForResult(c.examples[worst]))
}

func remedyForResult(call *openCall) string {
	switch {
	case call.shell && call.action == event.ActionRead:
		return "Print only the lines you need, with sed -n or grep."
	case call.action == event.ActionRead:
		return "Read only the lines you need, with offset and limit, or give the read to a subagent."
	case call.action == event.ActionSearch:
		return "Narrow the pattern or the folder, or list only the names of the files."
	case call.action == event.ActionSubagent:
		return "Tell the subagent how short its report should be, and to leave the details in a file."
	case call.action == event.ActionWeb:
		return "Ask for the one fact that you need, or give the research to a subagent."
	case call.shell:
		return "Cut output down with grep, head or tail, or give the job to a subagent."
	}
	return "Ask the tool for fewer results or fields, or give the job to a subagent."
}

func thinkingAdvice(a *Audit) string {
	if share := a.percent(categoryThinking); share > 15 {
		return fmt.Sprintf("Thinking is %.0f%% of the text since the session began. Lower the effort setting for routine steps.", share)
	}
	return ""
}

// addedAdvice names the texts that the host added and that the person can do something about,
// less those already named as part of the baseline.
func (c *culprits) addedAdvice(a *Audit, named map[origin]bool) (advice []string) {
	const most = 2
	for _, s := range c.added.ranked() {
		o := origin{s.Kind, s.Name}
		heavy := s.Tokens >= heavySource && 20*s.Tokens >= a.TotalEstimatedTokens
		// A hook can be made quiet at no loss, so it is named at any size once attachments stand out.
		noisy := s.Kind == sourceHook && a.percent(categoryAttachments) > 10 && 10*s.Tokens >= a.Breakdown[categoryAttachments]
		if remedy := remedyForSource(s.Kind); (heavy || noisy) && remedy != "" && !named[o] && len(advice) < most {
			advice = append(advice, fmt.Sprintf("About %s tokens came from %s, added %s. %s", strs.Number(s.Tokens), s.Title(), strs.Count(c.times[o], "time"), remedy))
		}
	}
	return advice
}

// overused names a call, or else a tool, that is used far more often than work would need.
// The shell and the file tools are how all work is done, so their totals say nothing.
func (c *culprits) overused(a *Audit) string {
	const often, veryOften = 10, 50
	for _, name := range c.calls.Ranked() {
		call := c.examples[name]
		if n := c.calls[name]; n >= often && call.label != "" && c.results[name] >= max(a.TotalEstimatedTokens/50, 1) && call.action != event.ActionEdit {
			return fmt.Sprintf("%s was called %d times, for about %s tokens of results. Keep what it returned, or wait for a change instead of asking again.",
				call.name(), n, strs.Number(c.results[name]))
		}
	}
	for _, tool := range a.ByToolCalls.Ranked() {
		everyday := c.examples[tool].shell || c.examples[tool].action == event.ActionEdit
		if n := a.ByToolCalls[tool]; n >= veryOften && 2*n > a.ByToolCalls.Sum() && !everyday {
			return fmt.Sprintf("%s was called %d times, more than all other tools together. Batch the calls, or give the job to a subagent.", tool, n)
		}
	}
	return ""
}
