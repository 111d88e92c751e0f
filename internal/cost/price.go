package cost

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/plumbing/memo"
)

const (
	// regionalFactor is the premium for keeping inference in one country.
	regionalFactor = 1.1
	searchUSD      = 0.01
)

// Tokens counts what was billed, by kind.
type Tokens struct {
	// Input is what was neither read from the cache nor written to it.
	Input        int `json:"input"`
	Output       int `json:"output"`
	CacheRead    int `json:"cache_read"`
	CacheWrite5m int `json:"cache_write_5m"`
	CacheWrite1h int `json:"cache_write_1h"`
}

// Context returns the tokens that were sent.
func (t Tokens) Context() int { return t.Input + t.CacheRead + t.written() }

func (t Tokens) written() int { return t.CacheWrite5m + t.CacheWrite1h }

// Plus returns the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens { return t.plus(u, 1) }

func (t Tokens) plus(u Tokens, times int) Tokens {
	return Tokens{
		t.Input + times*u.Input, t.Output + times*u.Output, t.CacheRead + times*u.CacheRead,
		t.CacheWrite5m + times*u.CacheWrite5m, t.CacheWrite1h + times*u.CacheWrite1h,
	}
}

// Rate is everything about a request that decides the price of its tokens.
type Rate struct {
	Model string
	// Long is set if the context was large enough for the model's surcharge.
	Fast, Regional, Long bool
}

// Charge is what was used at one rate.
type Charge struct {
	Rate
	Tokens
	// Searches counts the web searches that the API ran.
	Searches int
}

// Prices are the person's own prices, by model. They win over the table, which alone holds
// if there are none.
type Prices map[string]config.Price

// USD prices charges. If a model has no price, known is false and usd covers the others.
func (p Prices) USD(charges ...Charge) (usd float64, known bool) {
	known = true
	for i := range charges {
		c := &charges[i]
		price, found := p.at(c.Rate)
		if !found {
			known = false
			continue
		}
		usd += searchUSD*float64(c.Searches) + (price.Input*float64(c.Input)+price.Output*float64(c.Output)+price.CacheRead*float64(c.CacheRead)+
			price.CacheWrite5m*float64(c.CacheWrite5m)+price.CacheWrite1h*float64(c.CacheWrite1h))/1e6
	}
	return usd, known
}

// Amount is USD for a result: rounded, and nil unless every model has a price.
func (p Prices) Amount(charges ...Charge) *float64 {
	usd, known := p.USD(charges...)
	if !known {
		return nil
	}
	return new(round(usd))
}

// round keeps what a single cached token can cost, and drops the noise of binary fractions.
func round(usd float64) float64 { return math.Round(usd*1e8) / 1e8 }

// at returns the price of a million tokens of each kind at a rate.
func (p Prices) at(rate Rate) (config.Price, bool) {
	listed, found := lookup(rate.Model)
	price, own := p.own(rate.Model)
	if !own {
		price = config.Price{Input: listed.input, Output: listed.output, CacheRead: listed.read, CacheWrite5m: 1.25 * listed.input, CacheWrite1h: 2 * listed.input}
	}
	in := 1.0
	if rate.Fast {
		in = cmp.Or(listed.fast, 1)
	}
	if rate.Regional {
		in *= regionalFactor
	}
	out := in
	if rate.Long {
		in, out = in*listed.long.input, out*listed.long.output
	}
	return config.Price{
		Input: in * price.Input, Output: out * price.Output, CacheRead: in * price.CacheRead,
		CacheWrite5m: in * price.CacheWrite5m, CacheWrite1h: in * price.CacheWrite1h,
	}, found || own
}

// own prefers the model's exact id to another spelling of it, and of those takes the first in
// the alphabet, so that the answer never depends on the order of a map.
func (p Prices) own(model string) (price config.Price, found bool) {
	if price, found = p[model]; found || len(p) == 0 {
		return price, found
	}
	best := ""
	for name := range p {
		if plainID(name) == plainID(model) && (!found || name < best) {
			best, found = name, true
		}
	}
	return p[best], found
}

// rows spares every request a search of the table.
var rows memo.Table[*row]

// lookup returns the zero row for a model that is not listed.
func lookup(model string) (*row, bool) {
	r := rows.Get(model, func(model string) *row { return cmp.Or(rowOf(model), rowOf(plainID(model)), &row{}) })
	return r, r.model != ""
}

func rowOf(id string) *row {
	for i := range table {
		if table[i].model == id {
			return &table[i]
		}
	}
	return nil
}

// plainID strips what clouds and gateways put around a model's name, and its date. A newer
// model is never taken for an older one whose name it starts with.
func plainID(model string) string {
	id := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	for _, vendor := range [...]string{"anthropic.", "openai."} {
		if _, name, found := strings.Cut(id, vendor); found {
			id = name
		}
	}
	if end := strings.IndexAny(id, "[@:"); end >= 0 {
		id = id[:end]
	}
	id = strings.TrimSuffix(strings.TrimSuffix(id, "-v1"), "-v2")
	if name, date, found := strings.Cut(id, "-20"); found && len(date) >= len("250514") && strings.Trim(date, "0123456789-") == "" {
		id = name
	}
	if id == "gpt-5.6" { // the vendor's alias
		return "gpt-5.6-sol"
	}
	if strings.HasPrefix(id, "claude-") { // some gateways write claude-opus-4.6
		id = strings.ReplaceAll(id, ".", "-")
	}
	return id
}

// Dollars writes an amount for a person.
func Dollars(usd float64) string {
	switch {
	case usd > 0 && usd < 0.005:
		return "<$0.01"
	case usd >= 99.995:
		return fmt.Sprintf("$%.0f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
