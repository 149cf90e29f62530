package form

import (
	"net/http"
	"strings"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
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
	for _, field := range f.fieldsOf("password") { // a hidden one may be a decoy for a browser's autofill
		if password == nil || password.Unseen && !field.Unseen {
			password = field
		}
	}
	best := -1
	for _, field := range f.fieldsOf("text", "email", "tel", "number") {
		rank := 2 * rankAsUser(field)
		if !field.Unseen { // of two alike, the other is such a decoy too
			rank++
		}
		if rank > best {
			user, best = field, rank
		}
	}
	for _, field := range f.fieldsOf("select") { // a site with few users lists them
		if user == nil && words.Of(field.Name, field.Label).Has(userWords) && password != nil {
			user = field
		}
	}
	return user, password
}

// namedUser is the rank of a field whose name or type says that it takes a user's name.
const namedUser = 2

// rankAsUser is higher the likelier field is to take the user's name.
func rankAsUser(field *Field) int {
	called := words.Of(field.Name, field.Label)
	switch {
	case page.IsHidden(field.Node):
		return 0
	case strings.Contains(page.Attr(field.Node, "autocomplete"), "username"):
		return 3
	case called.Has(tenantWords):
		return 0
	case field.Type == "email", called.Has(userWords):
		return namedUser
	}
	return 1
}

// maxSignInLines is how many lines a sign-in form has beside the password: a user
// name, and a company, a captcha or a code.
const maxSignInLines = 3

// signsIn reports whether p lets a person in. A form that registers, changes a
// password, or guards a post or a deletion with one does not.
func (p *press) signsIn() bool {
	passwords := p.passwordControls()
	saysSignIn := p.label.Has(words.SignIn) && !p.label.Has(passwordWords)
	setsPassword := len(passwords) > 1 || len(passwords) == 1 && isNewPassword(passwords[0])
	lines := len(p.typedFields())
	around := p.unspoken()
	switch {
	case len(passwords) == 0: // the first step of two, which asks who is there
		isOnlySignIn := around.Has(words.SignIn) && !around.Has(changeTopics) && !around.Has(signUpOrEdit)
		return saysSignIn && isOnlySignIn && lines <= 1 && !p.asksForContent()
	case len(passwords) > 1 && p.repeatsPassword(), p.asksForContent():
		return false
	case saysSignIn: // in some languages the word also means "register"
		return lines <= maxSignInLines || around.Has(words.SignIn)
	case p.label.Has(words.Change), setsPassword && !around.Has(words.SignIn):
		return false
	case around.Has(words.SignIn):
		return lines <= maxSignInLines && !p.command.Has(signUpOrEdit) && (lines <= 1 || !around.Has(words.SignUp))
	}
	return lines < maxSignInLines && !around.Has(words.SignUp) && !p.command.Has(words.Change)
}

// passwordControls also has those without a name, whose form a script sends.
func (f *Form) passwordControls() []*control {
	var seen, unseen []*control
	for _, c := range f.controls {
		switch {
		case c.kind != "password":
		case c.unseen:
			unseen = append(unseen, c)
		default:
			seen = append(seen, c)
		}
	}
	if seen == nil {
		return unseen
	}
	return seen
}

// repeatsPassword reports whether two passwords follow each other, as when a new one is typed twice.
func (f *Form) repeatsPassword() bool {
	afterPassword := false
	for _, c := range f.controls {
		if c.kind == "hidden" || c.unseen {
			continue
		}
		if c.kind == "password" && afterPassword {
			return true
		}
		if c.isButton() && afterPassword { // the first password ends a part of its own
			return false
		}
		afterPassword = c.kind == "password"
	}
	return false
}

func isNewPassword(c *control) bool {
	return page.Attr(c.node, "autocomplete") == "new-password" || words.Of(c.name, c.label).Has(newPasswordWords)
}
