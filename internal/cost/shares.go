package cost

// Sum adds up the tokens of charges.
func Sum(charges []Charge) (sum Tokens) {
	for i := range charges {
		sum = sum.Plus(charges[i].Tokens)
	}
	return sum
}

// RereadUSD returns what reading from the cache has cost, on the models that have a price.
func (p Prices) RereadUSD(charges []Charge) (sum float64) {
	for _, c := range charges {
		usd, _ := p.USD(Charge{Rate: c.Rate, Tokens: Tokens{CacheRead: c.CacheRead}})
		sum += usd
	}
	return sum
}

// Unpriced names the first model among charges that has no price.
func (p Prices) Unpriced(charges []Charge) string {
	for _, c := range charges {
		if _, found := p.at(c.Rate); !found {
			return c.Model
		}
	}
	return ""
}

// ModelCost is one model's part of a bill.
type ModelCost struct {
	USD    *float64 `json:"usd"`
	Tokens Tokens   `json:"tokens"`
	// Own is set if the price is from the settings.
	Own bool `json:"-"`
}

// ByModel adds up charges for each model.
func (p Prices) ByModel(charges []Charge) map[string]ModelCost {
	groups := map[string][]Charge{}
	for _, c := range charges {
		if c.Tokens != (Tokens{}) {
			groups[c.Model] = append(groups[c.Model], c)
		}
	}
	models := map[string]ModelCost{}
	for model, group := range groups {
		_, own := p.own(model)
		models[model] = ModelCost{p.Amount(group...), Sum(group), own}
	}
	return models
}

// Kinds says what the dollars paid for.
type Kinds struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
	WebSearch  float64 `json:"web_search"`
}

// ByKind splits the price of charges. It is nil unless every model has a price.
func (p Prices) ByKind(charges []Charge) *Kinds {
	if _, known := p.USD(charges...); !known {
		return nil
	}
	part := func(keep func(Charge) Charge) float64 {
		sum := 0.0
		for _, c := range charges {
			kept := keep(c)
			kept.Rate = c.Rate
			usd, _ := p.USD(kept)
			sum += usd
		}
		return round(sum)
	}
	return &Kinds{
		Input:     part(func(c Charge) Charge { return Charge{Tokens: Tokens{Input: c.Input}} }),
		Output:    part(func(c Charge) Charge { return Charge{Tokens: Tokens{Output: c.Output}} }),
		CacheRead: part(func(c Charge) Charge { return Charge{Tokens: Tokens{CacheRead: c.CacheRead}} }),
		CacheWrite: part(func(c Charge) Charge {
			return Charge{Tokens: Tokens{CacheWrite5m: c.CacheWrite5m, CacheWrite1h: c.CacheWrite1h}}
		}),
		WebSearch: part(func(c Charge) Charge { return Charge{Searches: c.Searches} }),
	}
}
