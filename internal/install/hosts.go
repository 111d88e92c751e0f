package install

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/host/files"
)

func setups() (list []files.Setup) {
	for _, h := range hosts.All {
		list = append(list, h.Setup())
	}
	return list
}

// setupOf returns nil for a name that is no host's.
func setupOf(host string) files.Setup {
	for _, s := range setups() {
		if s.About().Name == host {
			return s
		}
	}
	return nil
}

func about(host string) files.About { return setupOf(host).About() }

// HostNames lists the values of --host, the default first.
func HostNames() (names []string) {
	for _, s := range setups() {
		names = append(names, s.About().Name)
	}
	return append(names, AllHosts)
}

// DefaultScopes says which scope each host gets without --scope.
func DefaultScopes() string {
	return eachHost(", ", func(a files.About) string { return a.Scopes[0] + " for " + a.Name }) + ", user for " + AllHosts
}

// either joins alternatives.
func either(words []string) string { return english.WordSeries(words, "or") }

// eachHost joins a phrase about each host.
func eachHost(separator string, phrase func(files.About) string) string {
	var phrases []string
	for _, s := range setups() {
		phrases = append(phrases, phrase(s.About()))
	}
	return strings.Join(phrases, separator)
}
