//go:build unix

package e2e

import (
	"html"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/dev/story"
)

// probe is added to a copy of the page. It points at the chart and at a finding, and leaves
// what it saw where --dump-dom prints it.
const probe = `<script>
const hover = (element) => {
  element.dispatchEvent(new PointerEvent('pointermove', { bubbles: true, clientX: innerWidth }));
  return tip.hidden ? '' : tip.textContent;
};
document.body.dataset.seen = JSON.stringify({
  chart: hover(chart), finding: hover(chart.querySelector('.mark.strong')), heading: document.querySelector('h1').textContent,
  injected: Boolean(window.owned) || document.querySelectorAll('img').length > 0, compactions: chart.querySelectorAll('.compaction').length,
  requests: performance.getEntriesByType('resource').length, background: getComputedStyle(document.body).backgroundColor,
  overflow: (document.documentElement.style.width = '360px', document.body.scrollWidth > 360),
});
</script>`

func TestThePageInABrowser(t *testing.T) {
	chromium := need(t, "SESSION_HEALTH_CHROMIUM")
	w := newWorld(t)
	const hostile = "</script><script>owned=1</script><img src=x onerror=owned=1>"
	s := story.New().Prompt("Show \x1b[31m" + hostile).Read(hostile).Returns(strings.Repeat("x", 50_000)).Tokens(150_000).Say("Big.").Compact("auto")
	for range 3 {
		s.Bash(hostile).Returns("the same")
	}
	w.run("report", w.tell(s.Tokens(44_000).Say("Done.")), "-o", "report.html")
	page := w.write("probed.html", strings.Replace(w.read("report.html"), "</body>", probe+"</body>", 1))
	w.wantCount(w.read("report.html"), "\x1b", 0)

	for scheme, background := range map[string]string{"1": "rgb(246, 247, 249)", "0": "rgb(15, 19, 24)"} { // light and dark
		command := []string{"env", "HOME=" + w.home, chromium, "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--blink-settings=preferredColorScheme=" + scheme, "--dump-dom", "file://" + page}
		if os.Geteuid() == 0 {
			command = append(command, "--no-sandbox") // Chromium does not start as root with it
		}
		_, seen, _ := strings.Cut(w.isolated(command...), `data-seen="`)
		seen, _, _ = strings.Cut(seen, `"`)
		got := gjson.Parse(html.UnescapeString(seen))
		w.wantAll(got.Get("chart").Str, "44,000 tokens")
		w.wantAll(got.Get("finding").Str, "context-drowning", "<img src=x")
		w.wantAll(got.Get("heading").Str, "Show "+hostile)
		w.wantAll(got.Raw, `"injected":false`, `"compactions":1`, `"requests":0`, `"overflow":false`, background)
	}
}
