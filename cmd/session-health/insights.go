package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/survey"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/render"
)

func insightsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "insights", Short: "Say what keeps going wrong in your sessions, and what to change", Args: cobra.NoArgs}
	cmd.Long = "Read the sessions that are already on disk, and say what keeps going wrong\nand what to change. It needs no installation, and changes none of your files.\nOnly --deep sends anything: your masked prompts, to the second opinion's model."
	since := cmd.Flags().String("since", "30d", "how far back to look: 12h, 30d, 8w or a date")
	all := cmd.Flags().Bool("all", false, "look at every project")
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	output := cmd.Flags().StringP("output", "o", "", "write an HTML page to this file, or - for standard output")
	deep := addDeepFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now := time.Now().Truncate(time.Second).Add(time.Second)
		start, err := parseSince(*since, now)
		switch {
		case err != nil:
			return err
		case *asJSON && *output == "-":
			return problem.New("--json and -o - would both write to standard output").WithHint("give -o a file's name")
		}
		if err := deep.check(*output); err != nil {
			return err
		}
		scope := insights.Scope{Since: start, Until: now, EveryProject: *all}
		var result *survey.Result
		switch {
		case deep.requests || deep.reader != "":
			return deep.printRequests(cmd, scope)
		case deep.answers != "":
			result, err = deep.takeAnswers(cmd, scope)
		case deep.ask:
			result, err = askForHabits(cmd, scope)
		default:
			result, err = surveying(cmd, func(r request) (*survey.Result, error) { return r.survey().Insights(r.ctx, scope) })
		}
		if result == nil {
			return err
		}
		// A model that fails must not cost the person what was found without it.
		return cmp.Or(showInsights(result, *output, *asJSON), err)
	}
	return cmd
}

func showInsights(result *survey.Result, output string, asJSON bool) error {
	if output != "" {
		if err := writePage(output, func(w io.Writer) error { return render.InsightsPage(w, result) }); err != nil {
			return err
		}
	}
	switch {
	case asJSON:
		return printJSON(result)
	case output == "":
		screen().Insights(result)
	case output != "-":
		fmt.Println("Wrote", output)
	}
	return nil
}

func (r request) survey() *survey.Survey {
	return &survey.Survey{Settings: &r.Settings, Store: &r.Store, Env: r.Env(), Progress: r.Progress}
}

// surveying is run for work that reads many transcripts.
func surveying[R any](cmd *cobra.Command, work func(request) (R, error)) (R, error) {
	// Every core makes garbage at once, and the digests that are kept are small.
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(1000)
		debug.SetMemoryLimit(110 << 20)
		jsonl.OnCompressed = func() {} // the limit is enough
	}
	return run(cmd, nil, func(r request) (R, error) {
		// A log or a pipe would get a line for every update, so only a terminal gets the bar.
		if r.Progress = nil; isTerminal(os.Stderr) {
			bar := progress{next: time.Now().Add(300 * time.Millisecond)}
			r.Progress = bar.draw
			defer bar.clear()
		}
		return work(r)
	})
}

func (p *progress) draw(done, total int64) {
	if time.Now().After(p.next) {
		p.show(render.ProgressBar(done, total))
	}
}

// parseSince returns the start of the period that ends now.
func parseSince(given string, now time.Time) (time.Time, error) {
	const century = 100 * 365 * 24
	text := strings.ToLower(strings.TrimSpace(given))
	if date, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil && date.Before(now) {
		return date, nil
	}
	digits := strings.TrimRight(text, "hdw")
	hours := map[string]int{"h": 1, "d": 24, "w": 7 * 24}[text[len(digits):]]
	if n, err := strconv.Atoi(digits); err == nil && n > 0 && hours > 0 {
		return now.Add(-time.Duration(min(min(n, century)*hours, century)) * time.Hour), nil
	}
	return now, problem.New("--since is %q, which is neither a length of time nor a date in the past", given).
		WithHint("give hours, days or weeks, such as 12h, 30d or 8w, or a date such as %s", now.AddDate(0, -1, 0).Format(time.DateOnly))
}
