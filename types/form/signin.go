package form

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types/page"
)

// FindSignIn returns the first form of p that itda could sign in with, or nil.
// One that would put the password in an address does not count.
func FindSignIn(p *page.Page) *Form {
	for _, f := range All(p) {
		target := f.Target(f.MainButton())
		_, password := f.Credentials()
		if password != nil && target.URL != nil && target.Method == http.MethodPost && f.Purpose() == SignIn {
			return f
		}
	}
	return nil
}

// Credentials returns the fields of a sign-in form that take the user's name and
// the password. Either is nil if the form has none.
func (f *Form) Credentials() (user, password *Field) {
	if passwords := f.fieldsOf("password"); len(passwords) > 0 {
		password = passwords[0]
	}
	best := -1
	for _, field := range f.fieldsOf("text", "email", "tel", "number") {
		if rank := rankAsUser(field); rank > best {
			user, best = field, rank
		}
	}
	return user, password
}

// rankAsUser is higher the likelier field is to take the user's name.
func rankAsUser(field *Field) int {
	called := phraseOf(field.Name, field.Label)
	switch {
	case strings.Contains(page.Attr(field.Node, "autocomplete"), "username"):
		return 3
	case called.has(tenantWords):
		return 0
	case field.Type == "email", called.has(userWords):
		return 2
	}
	return 1
}

func (f *Form) isSignIn(b *Button) bool {
	passwords := f.fieldsOf("password")
	if len(passwords) != 1 || f.Has("textarea", "file") {
		return false
	}
	said := phraseOf(page.Attr(f.Node, "action"), page.Attr(f.Node, "id"))
	if b != nil {
		said += phraseOf(b.Label)
	}
	if said.has(signInWords) {
		return true
	}
	isNew := page.Attr(passwords[0].Node, "autocomplete") == "new-password"
	return !isNew && len(f.fieldsOf("text", "email", "tel", "number")) <= 2 && !said.has(signUpWords) && !said.has(deleteWords)
}
