package strs

// Pairs is a set of the first two bytes of some texts, by which most places can be ruled out as the
// start of any of them. Some different pairs share a bit.
type Pairs [32]uint32

// PairsOf returns the pairs with which the texts may start. A single byte may be followed by any.
func PairsOf(texts []string) (p Pairs) {
	for _, text := range texts {
		if len(text) > 1 {
			p[text[0]%32] |= 1 << (text[1] % 32)
		} else if text != "" {
			p[text[0]%32] = 1<<32 - 1
		}
	}
	return p
}

// Has is false if none of the texts starts with these bytes.
func (p *Pairs) Has(first, second byte) bool { return p[first%32]&(1<<(second%32)) != 0 }
