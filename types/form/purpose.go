package form

import "net/http"

// A Purpose is what a form is for.
type Purpose string

// The purposes of a form.
const (
	Search Purpose = "search"  // only asks
	SignIn Purpose = "sign-in" // takes the password of an account that exists
	Change Purpose = "change"  // may change the site; any form in doubt
)

// Purpose returns what f is for, when its main button is pressed.
func (f *Form) Purpose() Purpose { return f.PurposeOf(f.MainButton()) }

// PurposeOf returns what pressing b does, which may be nil. One form can have a
// button that filters a list and another that deletes from it.
func (f *Form) PurposeOf(b *Button) Purpose {
	switch {
	case f.isSignIn(b):
		return SignIn
	case f.isSearch(b):
		return Search
	}
	return Change
}

func (f *Form) isSearch(b *Button) bool {
	if f.Has("textarea", "file", "password", "email") || b != nil && b.Kind == Delete {
		return false
	}
	return f.Target(b).Method == http.MethodGet || b != nil && phraseOf(b.Label).has(searchWords)
}
