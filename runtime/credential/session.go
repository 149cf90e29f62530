package credential

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/redact"
)

const (
	maxSessionCookies = 180 // as many as a browser keeps for one site
	// An expiry that slides with each answer is stored once it has moved by a
	// tenth of the time that is left, which spares most calls a write.
	expirySlack = 10
)

// A Session is the secret of a browser auth entry.
type Session struct {
	Cookies net.Jar `json:"cookies,omitempty"`
	Query   string  `json:"query,omitempty"` // the value of a query: session
	// Header and Device are the name that a page gave its browser as it signed in, where
	// the site takes the cookies only beside that.
	Header string `json:"header,omitempty"`
	Device string `json:"device,omitempty"`
}

// Encode returns s as the value of a secret.
func (s Session) Encode() string {
	data, _ := json.Marshal(s) // strings and times always marshal
	return string(data)
}

// A liveSession is a [Session] in use.
type liveSession struct {
	Session
	id      Identity
	expires time.Time // of a JWT that a person gave as the session
}

// parseSession reads what Encode wrote, or what a person put in a variable: a
// Cookie header, one cookie's value, or a query session's value.
func parseSession(id Identity, value string) *liveSession {
	s := &liveSession{id: id}
	if strings.HasPrefix(value, "{") && json.Unmarshal([]byte(value), &s.Session) == nil {
		return s
	}
	s.expires = token(value).Expires()
	source, key := id.Auth.Source()
	if source == "query" {
		s.Query = strings.TrimPrefix(value, key+"=")
		return s
	}
	hasName := strings.Contains(strings.TrimRight(value, "="), "=")
	if source == "cookie" && !hasName {
		value = key + "=" + value
	}
	s.Cookies = net.ParseJar(strings.TrimPrefix(value, "Cookie:"), id.Scope())
	return s
}

func (s *liveSession) Expires() time.Time { return s.expires }

func (s *liveSession) Hide(r *redact.Redactor) {
	_, named := s.id.Auth.Source()
	r.Add(s.Query, s.Device, s.Cookies.Value(named))
	for _, cookie := range s.Cookies {
		r.AddCookie(cookie.Name, cookie.Value)
	}
}

func (s *liveSession) Apply(req *net.Request, now time.Time) error {
	req.Credential.SiteWide = true
	if source, key := s.id.Auth.Source(); source == "query" {
		req.Credential.QueryKey, req.Credential.Value = key, s.Query
	}
	cookies := s.Cookies.Within(s.id.Scope(), now)
	if len(cookies) == 0 && req.Credential.Value == "" {
		return errors.New("has no cookie left")
	}
	if s.Header != "" {
		req.Credential.Header, req.Credential.Value = s.Header, s.Device
	}
	req.Cookies = req.Cookies.With(cookies...)
	return token(cookies.Header() + s.Query + s.Device).check()
}

func (s *liveSession) absorb(sent, now net.Jar, at time.Time) bool {
	scope := s.id.Scope()
	before := s.Cookies.Within(scope, at)
	sent, now = sent.Within(scope, at), now.Within(scope, at)
	deleted := func(c net.Cookie) bool { return sent.Has(c) && !now.Has(c) }
	after := slices.DeleteFunc(slices.Clone(before), deleted)
	for _, cookie := range now {
		if !slices.Contains(sent, cookie) {
			after = after.With(cookie)
		}
	}
	after = after[max(len(after)-maxSessionCookies, 0):]
	isNews := func(c net.Cookie) bool {
		return !slices.ContainsFunc(before, func(old net.Cookie) bool { return isAsGood(old, c, at) })
	}
	if len(after) == len(before) && !slices.ContainsFunc(after, isNews) {
		return false
	}
	s.Cookies, s.expires = after, time.Time{}
	return true
}

// isAsGood reports whether old can stand in for renewed.
func isAsGood(old, renewed net.Cookie, now time.Time) bool {
	moved := renewed.Expires.Sub(old.Expires).Abs()
	lastsAsLong := moved == 0 || moved < renewed.Expires.Sub(now)/expirySlack
	old.Expires = renewed.Expires
	return old == renewed && lastsAsLong
}

// CookiesOf returns the cookies in value, which is a secret of id.
func CookiesOf(id Identity, value string) net.Jar {
	if s, isSession := Parse(id, value).(*liveSession); isSession {
		return s.Cookies
	}
	return nil
}
