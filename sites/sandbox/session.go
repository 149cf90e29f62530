package sandbox

import (
	"crypto/rand"
	"net/http"
)

const cookieName = "sandbox_session"

// A visit is one browser's session. As on most sites it starts before the
// sign-in, which replaces it.
type visit struct {
	Token    string // what its forms must send back
	SignedIn bool
}

// visitOf returns r's session, or an empty one.
func (s *Site) visitOf(r *http.Request) visit {
	if cookie, err := r.Cookie(cookieName); err == nil {
		return s.visits[cookie.Value]
	}
	return visit{}
}

func (s *Site) startVisit(w http.ResponseWriter, signedIn bool) visit {
	id := rand.Text()
	s.visits[id] = visit{Token: rand.Text(), SignedIn: signedIn}
	http.SetCookie(w, &http.Cookie{
		Name:     cookieName,
		Value:    id,
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	})
	return s.visits[id]
}

func (v visit) sentToken(r *http.Request) bool {
	return v.Token != "" && r.PostFormValue("_csrf") == v.Token
}

func (s *Site) showSignIn(w http.ResponseWriter, r *http.Request) {
	v := s.visitOf(r)
	if v.Token == "" {
		v = s.startVisit(w, false)
	}
	render(w, "login", page{Title: "Sign in", Visit: v})
}

func (s *Site) signIn(w http.ResponseWriter, r *http.Request) {
	switch v := s.visitOf(r); {
	case !v.sentToken(r):
		refuseForm(w)
	case r.PostFormValue("username") != User || r.PostFormValue("password") != Password:
		render(w, "login", page{Title: "Sign in", Visit: v, Problem: "That user name or password is wrong."})
	default:
		s.startVisit(w, true)
		http.Redirect(w, r, "/board", http.StatusSeeOther)
	}
}

// private lets through those who have signed in, and only their own forms.
func (s *Site) private(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch v := s.visitOf(r); {
		case !v.SignedIn:
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.Method == http.MethodPost && !v.sentToken(r):
			refuseForm(w)
		default:
			next(w, r)
		}
	}
}

func refuseForm(w http.ResponseWriter) {
	http.Error(w, "This form has expired. Open it again.", http.StatusUnprocessableEntity)
}
