package htmlform

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

var (
	userWords   = strings.Fields("user username userid login log id email mail account member name 아이디")
	signInWords = []string{"log in", "login", "log on", "logon", "sign in", "signin", "로그인"}
	signUpWords = []string{"sign up", "signup", "register", "create account", "join", "delete", "가입", "삭제"}
)

// SignIn returns the page's sign-in form and the names of its two fields. The
// form is nil if there is none.
func SignIn(page *extract.Answer) (form *Form, user, password string) {
	for _, f := range All(page) {
		if user, password, ok := f.SignIn(); ok {
			return f, user, password
		}
	}
	return nil, "", ""
}

// SignIn reports whether f is a sign-in form, and names its fields. user is ""
// if the form asks for a password alone. A form that registers, changes a
// password or guards a guest's post with one is not a sign-in form.
func (f *Form) SignIn() (user, password string, ok bool) {
	var typed []Control
	for _, c := range f.Controls {
		switch {
		case c.Type == "textarea", c.Type == "file", c.Type == "password" && (password != "" || attr(c.Node, "autocomplete") == "new-password" && !f.says(signInWords)):
			return "", "", false
		case c.Type == "password":
			password = c.Name
		case slices.Contains([]string{"text", "email", "tel", "number"}, c.Type):
			typed = append(typed, c)
		}
	}
	if password == "" || f.Method != http.MethodPost || f.Action == nil {
		return "", "", false
	}
	if !address.IsSignIn(f.Action) && !f.says(signInWords) && (len(typed) > 2 || f.says(signUpWords)) {
		return "", "", false
	}
	best := -1
	for _, c := range typed {
		if likely := userLikelihood(c); likely > best {
			user, best = c.Name, likely
		}
	}
	return user, password, true
}

// says reports whether the form's button or address holds one of phrases.
func (f *Form) says(phrases []string) bool {
	said := strings.ToLower(f.Submit.Label + " " + attr(f.Node, "action") + " " + attr(f.Node, "id"))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

func userLikelihood(c Control) int {
	words := text.Words(c.Name + " " + c.Label)
	switch {
	case page.IsHidden(c.Node):
		return -1 // a trap for robots
	case strings.Contains(attr(c.Node, "autocomplete"), "username"):
		return 3
	case slices.ContainsFunc(words, func(w string) bool { return slices.Contains([]string{"company", "tenant", "domain", "captcha"}, w) }):
		return 0
	case c.Type == "email", slices.ContainsFunc(words, func(w string) bool { return slices.Contains(userWords, w) }):
		return 2
	}
	return 1
}
