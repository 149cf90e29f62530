package login

import (
	"slices"

	"github.com/itda-go/itda/types/spec"
)

// Ways are those in which a person can sign in to a site.
type Ways struct {
	Secrets  []string // the names of the keys and tokens that can be typed in
	Password bool     // with a User
	OAuth    bool     // with a ClientID
	ClientID string   // the definition's, if it has one
	Window   bool     // with Browser
	KeyHelp  string   // where the site issues a key, if that is known
}

// WaysOf returns the ways that s provides for.
func WaysOf(s *spec.Spec) Ways {
	var w Ways
	for i := range s.Auth {
		a := &s.Auth[i]
		takesToken := hasFlow(a) && a.ClientID == ""
		if (isKey(a) || takesToken) && !slices.Contains(w.Secrets, a.Secret()) {
			w.Secrets = append(w.Secrets, a.Secret())
		}
		if hasFlow(a) && !hasPasswordFlow(a) && !w.OAuth {
			w.OAuth, w.ClientID = true, a.ClientID
		}
		w.Password = w.Password || a.SendsCookies() || hasForm(a) || hasScheme(a) || hasPasswordFlow(a)
		w.Window = w.Window || a.IsSession()
	}
	return w
}

// Any reports whether there is a way at all.
func (w Ways) Any() bool { return w.Secrets != nil || w.Password || w.OAuth || w.Window }
