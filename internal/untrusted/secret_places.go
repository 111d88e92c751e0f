package untrusted

import "strings"

// A program is a command that takes a password after a flag of one letter.
type program int

const (
	noProgram   program = iota
	httpClient          // -u user:password
	mysqlClient         // -ppassword
	loginClient         // -p password
	redisClient         // -a password
)

// announced finds a secret by its place in a URL, a header or a command.
func (s *scanner) announced(start, end int) span {
	word := s.text[start:end]
	switch {
	case s.ahead(end, 3) == "://":
		return s.urlPassword(end + len("://"))
	case word[0] == '-':
		return s.flagPassword(word, start, end)
	}
	var buf [longestWord]byte
	switch string(lowerInto(&buf, word)) {
	case "echo", "printf", "yes":
		return s.piped(start, end)
	case "value", "parametervalue":
		return s.pairedValueFirst(start, end)
	case "sudo", "chpasswd":
		return s.redirected(start)
	case "curl", "wget":
		s.program = httpClient
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump":
		s.program = mysqlClient
	case "sshpass", "login", "mongo", "mongosh", "mongodump":
		s.program = loginClient
	case "redis-cli":
		s.program = redisClient
	case "authorization", "proxy-authorization", "http_authorization":
		return s.authorization(start, end)
	case "cookie", "set-cookie":
		if at, how := s.linkAfter(start, end); how >= stated {
			return s.cookies(at)
		}
	case "bearer":
		if s.at(end) == ' ' {
			return s.secretValue(end+1, word, issuedKey, stated)
		}
	case "identified", "password": // SQL
		if rest := s.ahead(end, 5); strings.EqualFold(rest, " by '") || word == "PASSWORD" && strings.HasPrefix(rest, " '") {
			return s.secretValue(end+strings.IndexByte(rest, '\''), word, password, assigned)
		}
	case "hooks", "api", "webhook":
		return s.webhook(start)
	}
	return span{}
}

// urlPassword is given the position after "://". People leave slashes and at signs in a
// password unescaped, so the last at sign before the query ends it.
func (s *scanner) urlPassword(at int) span {
	url := s.ahead(at, judgedBytes)
	colon := skipWhile(url, 0, func(c byte) bool { return isUnquoted(c) && c != ':' && c != '/' && c != '[' })
	if !strings.HasPrefix(url[colon:], ":") {
		return span{}
	}
	rest := url[colon+1 : skipWhile(url, colon, isUnquoted)]
	end := strings.IndexByte(rest, '@')
	if end < 0 {
		return span{}
	}
	if port, _, hasPath := strings.Cut(rest[:end], "/"); hasPath && port != "" && (all(port, isDigit) || port[0] == '$') {
		return span{}
	}
	for i := end + 1; i < len(rest) && strings.IndexByte("?=,", rest[i]) < 0; i++ {
		if rest[i] == '@' && rest[i-1] != '/' {
			end = i
		}
	}
	if isPlaceholder(rest[:end]) {
		return span{}
	}
	return span{at + colon + 1, at + colon + 1 + end}
}

func (s *scanner) flagPassword(flag string, start, end int) span {
	next := end
	if s.at(end) == ' ' || s.at(end) == '=' {
		next++
	}
	switch {
	case strings.HasSuffix(flag, "-stdin") || flag == "--with-token":
		return s.redirected(start)
	case flag == "--cookie" || s.program == httpClient && flag == "-b":
		return s.cookies(next)
	case s.program == httpClient && (flag == "-u" || flag == "--user" || flag == "--proxy-user"):
		return s.userPassword(next)
	case s.program == httpClient && strings.HasPrefix(flag, "-u"):
		return s.userPassword(start + len("-u"))
	case s.program == loginClient && flag == "-p", s.program == redisClient && flag == "-a":
		return s.secretValue(next, "PASSWORD", password, assigned)
	case (s.program == mysqlClient || s.program == loginClient) && strings.HasPrefix(flag, "-p"):
		return s.secretValue(start+len("-p"), "PASSWORD", password, assigned)
	}
	return span{}
}

// userPassword finds the secret in user:password. With no password, the user is an API key.
func (s *scanner) userPassword(at int) span {
	sp, _ := valueIn(s.ahead(at, judgedBytes))
	user, secret, _ := strings.Cut(s.text[at+sp.start:at+sp.end], ":")
	switch {
	case secret == "" && looksRandom(user):
		return span{at + sp.start, at + sp.end}
	case isPlaceholder(secret):
		return span{}
	}
	return span{at + sp.end - len(secret), at + sp.end}
}

func (s *scanner) authorization(start, end int) span {
	at, how := s.linkAfter(start, end)
	if how == noLink || how == beside && !isQuote(s.at(end)) {
		return span{}
	}
	scheme := skipWhile(s.text, at, func(c byte) bool { return isQuote(c) || c == '\\' })
	schemeEnd := scheme + skipWhile(s.ahead(scheme, longestWord), 0, isWordByte)
	var buf [longestWord]byte
	switch string(lowerInto(&buf, s.text[scheme:schemeEnd])) {
	case "bearer", "basic", "token", "apikey", "api-key", "api-token", "bot", "key", "negotiate":
		const shortest = 6 // less is a word, as in "Bearer token"
		if sp := s.secretValue(min(schemeEnd+1, len(s.text)), "bearer", issuedKey, assigned); s.at(schemeEnd) == ' ' && sp.end-sp.start >= shortest {
			return sp
		}
		return span{}
	}
	return s.secretValue(scheme, "authorization", issuedKey, stated)
}

// cookies covers every pair from the first value on, since any of them may be the session.
func (s *scanner) cookies(at int) (sp span) {
	at = skipWhile(s.text, at, func(c byte) bool { return isQuote(c) || c == '\\' })
	for {
		equals := at + skipWhile(s.ahead(at, 80), 0, func(c byte) bool { return isWordByte(c) || c == '.' })
		if equals == at || s.at(equals) != '=' {
			return sp
		}
		end := skipWhile(s.text, equals+1, func(c byte) bool { return isUnquoted(c) && c != ';' })
		if !sp.found() && !isPlaceholder(s.text[equals+1:end]) {
			sp.start = equals + 1
		}
		if sp.start > 0 {
			sp.end = end
		}
		if s.at(end) != ';' {
			return sp
		}
		at = skipWhile(s.text, end+1, isBlank)
	}
}

// webhook finds the path of a URL that lets anyone who knows it post.
func (s *scanner) webhook(at int) span {
	for _, start := range [...]string{
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "webhook.office.com/webhookb2/", "api/webhooks/",
	} {
		if path := at + len(start); strings.HasPrefix(s.text[at:], start) {
			// A project's own route, such as /api/webhooks/stripe, has no number in it.
			if head := s.ahead(path, 40); count(head[:skipWhile(head, 0, isUnquoted)], isDigit) >= 2 {
				return span{path, skipWhile(s.text, path, isUnquoted)}
			}
		}
	}
	return span{}
}
