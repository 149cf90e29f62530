package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// trackerPrefixes start the names of the cookies of analytics and load balancers.
var trackerPrefixes = []string{
	"_ga", "_gid", "_hj", "_pk_", "_fbp", "_cl", "_uet", "_dd_", "__cf", "__stripe",
	"ai_", "ajs_", "amp_", "mp_", "intercom-", "ph_", "optimizely", "awsalb",
}

func isTracker(cookie string) bool {
	cookie = strings.ToLower(cookie)
	return slices.ContainsFunc(trackerPrefixes, func(prefix string) bool { return strings.HasPrefix(cookie, prefix) })
}

// SessionRank says how surely a cookie so named holds a sign-in: 0 for not at all,
// 1 for a session that a visitor may have too, and 2 for one who has signed in.
func SessionRank(cookie string) int {
	words, folded := text.Words(cookie), fold(cookie)
	switch {
	case IsFormToken(cookie) || isTracker(cookie):
		return 0
	case slices.Contains(words, "auth") || slices.Contains(words, "jwt"):
		return 2
	case strings.Contains(strings.ToLower(cookie), "logged_in_") || endsIn(folded, "token"):
		return 2
	case IsSessionName(cookie):
		return 1
	}
	return 0
}

// IsSecretCookie reports whether a cookie holds a secret. Many hold ordinary data,
// such as a language, an email address or the project that was last opened.
func IsSecretCookie(name, value string) bool {
	const shortestSession = 6
	value = plainCookie(value)
	if len(value) < shortestSession || emailAddress().MatchString(value) {
		return false
	}
	isRandom := Opaque(value) && looksRandom(value)
	isSession := SessionRank(name) > 0 || IsFormToken(name)
	switch {
	case remembersARecord(name):
		return isSession && isRandom
	case isSession && !endsIn(fold(name), "cookies"): // which may only say that they are accepted
		return !isWords(value)
	}
	return (isRandom || Opaque(value) && isScrambled(value)) && !isSlug(value)
}

// AddCookie makes a cookie's value known, if it is a secret.
func (r *Redactor) AddCookie(name, value string) {
	if IsSecretCookie(name, value) {
		r.Add(value, plainCookie(value))
	}
}

func plainCookie(value string) string {
	value = strings.Trim(value, `"`)
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}

// remembersARecord reports whether a cookie is named as last_project and team_id are.
func remembersARecord(cookie string) bool {
	words := text.Words(cookie)
	if len(words) < 2 {
		return false
	}
	first, noun, last := words[0], words[len(words)-2], words[len(words)-1]
	isChoice := slices.Contains([]string{"last", "recent", "current", "selected", "active", "default"}, first)
	isOwner := slices.Contains([]string{"user", "account", "team", "org", "workspace", "project", "tenant"}, noun)
	return isChoice || isOwner && slices.Contains([]string{"id", "uuid", "slug"}, last)
}

// isWords reports whether s is a word, or a short phrase such as logged-out.
func isWords(s string) bool {
	const longestPhrase = 12
	return len(s) <= longestPhrase && !strings.ContainsAny(s, "0123456789") && !looksRandom(s)
}

// isScrambled reports whether s has digits inside a word, as people's writing seldom has.
func isScrambled(s string) bool {
	return slices.ContainsFunc(runsOf(s), func(run string) bool {
		digits, _ := switches(run)
		return digits >= 2 && !isDigit(run[0]) // not 2026Q1
	})
}

// isSlug reports whether s is a title with an id, as in my-first-post-3f2a9c1b7d4e.
func isSlug(s string) bool {
	words := 0
	for part := range strings.SplitSeq(s, "-") {
		if part != "" && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz") == "" {
			words++
		}
	}
	return words >= 2 && !LooksSecret(s)
}
