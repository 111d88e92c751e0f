package config

import (
	"fmt"
	"strings"

	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/untrusted"
)

// Price is a model's price, in dollars for a million tokens of each kind.
type Price struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h float64
}

const priceExample = `write "prices": {"MODEL": {"input": 3, "output": 15}}, in dollars for a million tokens`

// setPrices adds to the prices of the files read before, model by model.
func (l *loader) setPrices(file, source string, value jsonfile.Node) {
	if !value.IsObject() {
		l.warn(source, `"prices" is not an object`, priceExample)
	}
	for _, m := range value.Members() {
		if m.IsNull() || isComment(m.Key) {
			continue
		}
		price, err := parsePrice(m.Node)
		if err != nil {
			l.warn(fmt.Sprintf("%s:%d", file, m.Line()), fmt.Sprintf("the price of %q %v", untrusted.Identifier(m.Key, 60), err), priceExample)
			continue
		}
		if l.Prices == nil {
			l.Prices = map[string]Price{}
		}
		l.Prices[strings.TrimSpace(m.Key)], l.origins["prices"] = price, source
	}
}

func isComment(key string) bool {
	return strings.IndexAny(key, "$_/#") == 0 || spelling(key) == "comment"
}

// parsePrice takes no part of a price that has a fault, because the rest would give a wrong sum.
func parsePrice(object jsonfile.Node) (Price, error) {
	keys := []string{"input", "output", "cache_read", "cache_write_5m", "cache_write_1h"}
	given := map[string]float64{}
	for _, m := range object.Members() {
		if m.IsNull() || isComment(m.Key) {
			continue
		}
		key, known := match(m.Key, keys)
		if !known {
			return Price{}, fmt.Errorf("has the key %q, which is none of %s", untrusted.Line(m.Key, 30), strings.Join(keys, ", "))
		}
		v, err := parseDecimal(strings.Trim(m.Text(), "$ "))
		if err != nil || v < 0 || v > 100_000 {
			return Price{}, fmt.Errorf("has %q for %q, not an amount of dollars", untrusted.Line(m.Text(), 30), key)
		}
		given[key] = v
	}
	for _, key := range keys[:2] {
		if _, found := given[key]; !found {
			return Price{}, fmt.Errorf("has no %q", key)
		}
	}
	orTimesInput := func(key string, factor float64) float64 {
		if v, found := given[key]; found {
			return v
		}
		return factor * given["input"]
	}
	return Price{given["input"], given["output"], orTimesInput("cache_read", 0.1), orTimesInput("cache_write_5m", 1.25), orTimesInput("cache_write_1h", 2)}, nil
}
