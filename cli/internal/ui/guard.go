package ui

import (
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
)

const (
	cookieName = "itda"
	maxForm    = 1 << 20

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// guard lets only the person's own page through to next.
func (s *Server) guard(host string, next http.Handler) http.Handler {
	next = http.MaxBytesHandler(http.StripPrefix(strings.TrimSuffix(s.root, "/"), next), maxForm)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		protect(w.Header())
		token, isLink := strings.CutPrefix(r.URL.Path, linkPath)
		switch {
		case r.Host != host: // a site may point a name of its own at 127.0.0.1
			refuse(w)
		case !isFromPage(r, "http://"+host):
			refuse(w)
		case isLink && r.Method == http.MethodGet:
			s.enter(w, token)
		case strings.HasPrefix(r.URL.Path, s.root) && s.hasSession(r):
			next.ServeHTTP(w, r)
		default:
			refuse(w)
		}
	})
}

func protect(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Frame-Options", "DENY")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	h.Set("Referrer-Policy", "same-origin") // with no-referrer, a form's Origin would be null
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
}

// isFromPage checks Origin, which a browser leaves out only of a GET. SameSite is
// not enough, since every port of 127.0.0.1 is the same site.
func isFromPage(r *http.Request, origin string) bool {
	from := r.Header.Get("Origin")
	return from == origin || from == "" && r.Method == http.MethodGet
}

// hasSession looks at every cookie of the name, since a server on another port can add one.
func (s *Server) hasSession(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(cookieName), func(c *http.Cookie) bool {
		return subtle.ConstantTimeCompare([]byte(c.Value), []byte(s.session)) == 1
	})
}

// enter exchanges a link for the cookie. Cookies ignore ports, so only its path
// keeps it from other servers on this computer.
func (s *Server) enter(w http.ResponseWriter, token string) {
	target, valid := s.links.take(token, s.Manager.Now())
	if !valid {
		refuse(w)
		return
	}
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: s.session, Path: s.root, HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
	// A redirect would still count as coming from the file, and go without the cookie.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(forwardingPage(target))
}

// refuse gives the same answer for every reason, and nothing of the root in it.
func refuse(w http.ResponseWriter) {
	const message = "This page of itda opens only from its link, which works once and for ten minutes.\n" +
		"For a new one, run: itda ui"
	http.Error(w, message, http.StatusForbidden)
}
