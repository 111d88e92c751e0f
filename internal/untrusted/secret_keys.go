package untrusted

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/strs"
)

// surePrefixes start keys and nothing else.
var surePrefixes = [...]string{
	"sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_", "whsec_",
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-", "glcbt-", "glft-", "glffct-",
	"glimt-", "gloas-", "glptt-", "glsoat-", "GR1348941", "xoxa-", "xoxb-", "xoxe-", "xoxe.", "xoxo-", "xoxp-", "xoxr-", "xoxs-",
	"AKIA", "AIza", "GOCSPX-", "ya29.", "AGE-SECRET-KEY-1", "FLWSECK", "pypi-AgE", "ops_eyJ", "sntrys_", "sntryu_",
	"shpat_", "shpca_", "shppa_", "shpss_", "dop_v1_", "doo_v1_", "dor_v1_", "pscale_tkn_", "pscale_pw_", "pscale_oauth_",
	"sm_aat_", "sm_pat_", "sm_sat_", "sq0atp-", "sq0csp-", "xkeysib-", "dckr_pat_", "PMAK-", "HRKU-", "dt0c01.", "dp.pt.",
	"bedrock-api-key-Ym", "s-s4t2", "sha256~", "xapp-1-",
}

// likelyPrefixes start keys and also ordinary names, so what follows must look random.
var likelyPrefixes = [...]string{
	"sk-", "sk_", "SK", "ASIA", "ABIA", "ACCA", "A3T", "A3-", "ABSK", "AKCp", "API-", "ATATT3", "CLOJARS_", "EAAA", "EAAC", "EAAM",
	"EZAK", "EZTK", "LTAI", "SG.", "ZXlK", "eyJ", "cmVmd", "api_org_", "dapi", "duffel_", "fio-u-", "fm1a_", "fm1r_", "fm2_", "fo1_",
	"glagent-", "glc_", "glsa_", "gsk_", "hf_", "hvb.", "hvs.", "ico-", "lin_api_", "npm_", "ntn_", "p8e-", "pat.", "sat.", "pplx-",
	"pnu_", "pul-", "rdme_", "rubygems_", "sbp_", "sgp_", "shippo_", "tk-us-", "v1.0-", "xai-", "xapp-",
}

var keyStarts = func() (starts strs.Sieve) {
	starts.Set(slices.Concat(surePrefixes[:], likelyPrefixes[:]))
	return starts
}()

// shortestKey is how many characters must follow a prefix.
const shortestKey = 10

func hasKeyPrefix(text string) bool { return keyLength(text) > 0 }

func isDottedKeyByte(c byte) bool { return classes[c] != 0 }

// keyLength measures the key of a known issuer that text starts with.
func keyLength(text string) int {
	const judged = 80
	if len(text) < shortestKey {
		return 0
	}
	if at, _ := keyStarts.Next(text[:4], 0); at != 0 {
		return 0
	}
	head := text[:min(len(text), judged)]
	// Most words are over before any key could be.
	head = head[:skipWhile(head, 0, func(c byte) bool { return isDottedKeyByte(c) || c == '/' })]
	if len(head) < shortestKey+len("ghp_") || !startsLikeKey(head) {
		return 0
	}
	end := skipWhile(text, 0, isDottedKeyByte)
	// A slash is part of a key in standard base64, and otherwise goes on with a path.
	if whole := skipWhile(text, end, func(c byte) bool { return isDottedKeyByte(c) || c == '/' }); count(text[end:whole], isUpper) > 0 {
		end = whole
	}
	return len(strings.TrimRight(text[:end], "."))
}

func startsLikeKey(head string) bool {
	for _, prefix := range &surePrefixes {
		if prefix[0] == head[0] && strings.HasPrefix(head, prefix) && len(head)-len(prefix) >= shortestKey {
			return true
		}
	}
	for _, prefix := range &likelyPrefixes {
		if prefix[0] == head[0] && strings.HasPrefix(head, prefix) && len(head)-len(prefix) >= shortestRandom {
			return looksRandom(head[len(prefix):])
		}
	}
	return false
}

// knownKey finds a key by its own form.
func (s *scanner) knownKey(start, end int) span {
	if s.text[start] == '-' {
		if strings.HasSuffix(s.text[start:end], "-----BEGIN") {
			return s.privateKey(end)
		}
		start = skipWhile(s.text[:end], start, func(c byte) bool { return c == '-' })
	}
	return span{start, start + keyLength(s.text[start:])}
}

// privateKey returns the body of a PEM block, given where its label starts.
func (s *scanner) privateKey(label int) span {
	const dashes, largest = "-----", 16 << 10
	kind, _, closed := strings.Cut(s.ahead(label, 60), dashes)
	if !closed || !strings.Contains(kind, "PRIVATE KEY") {
		return span{}
	}
	start := label + len(kind) + len(dashes)
	body, after, closed := strings.Cut(s.ahead(start, largest), dashes)
	if closed && strings.HasPrefix(after, "END") {
		return span{start, start + len(body)}
	}
	// The block was cut short, or its first line is only being talked about.
	end := start
	for {
		line := skipWhile(s.text, end, func(c byte) bool { return c <= ' ' })
		next := skipWhile(s.text, line, func(c byte) bool { return isKeyByte(c) || c == '=' || c == '\\' })
		if next-line < shortestRandom {
			return span{start, end}
		}
		end = next
	}
}
