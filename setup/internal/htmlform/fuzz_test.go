package htmlform_test

import (
	"slices"
	"testing"

	"github.com/itda-go/itda/setup/internal/htmlform"
)

func FuzzForms(f *testing.F) {
	f.Add(`<form id=f method=post><label>Name<input name=u></label><input type=password name=p><button>Sign in</button></form><select form=f name=s><option>a`)
	f.Add(`<table><form action=//a accept-charset=euc-kr><tr><td><input type=radio name=r checked><input type=image name=go formaction=b>`)
	f.Fuzz(func(t *testing.T, source string) {
		answer := answerOf("utf-8", source)
		for _, form := range htmlform.All(answer) {
			if form.Method != "GET" && form.Method != "POST" || form.Action != nil && form.Action.Scheme != "https" && form.Action.Scheme != "http" {
				t.Errorf("a form sends %s %s", form.Method, form.Action)
			}
		}
		if form, _, password := htmlform.SignIn(answer); form != nil &&
			!slices.ContainsFunc(form.Controls, func(c htmlform.Control) bool { return c.Name == password && c.Type == "password" }) {
			t.Errorf("the password would go in %q", password)
		}
	})
}
