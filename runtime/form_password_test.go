package runtime_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const userActions = `
operations:
  - name: create-user
    method: POST
    path: /users/new
    form: {page: /users/new, selector: form, new_password: true}
    body: {form: {name: {}}}
`

const userForm = `<form method=post><input name=name><label>Password <input type=password name=word value=stars></label>
<input type=password name=again><button>Save</button></form>`

func TestANewAccountGetsAPasswordThatNoOneKnows(t *testing.T) {
	w := newWorld(t, userActions, answer(200, userForm))
	req := runtime.Request{Action: "create-user", Inputs: inputs{"name": "nora"}}
	a := w.reviewOf(req)
	contains(t, "the review", a.Review(), "Password: a random one that no one is told")
	contains(t, "the raw request", a.RawRequest(), `word="[private]"`, `again="[private]"`)

	seen := map[string]bool{"": true, "stars": true}
	for range 2 {
		w.serve(routes(map[string]http.HandlerFunc{"GET /": answer(200, userForm), "POST /": answer(303, "", "Location", "/")}))
		got, _ := url.ParseQuery(w.sent(w.approved(req)).body)
		password := got.Get("word")
		if seen[password] || len(password) != 20 || got.Get("again") != password {
			t.Errorf("the site received %v", got)
		}
		seen[password] = true
	}
}

func TestNoPasswordIsMadeUpForOneThatIsThePersonsOwn(t *testing.T) {
	w := newWorld(t, userActions, answer(200, strings.Replace(userForm, "name=word", "name=current", 1)))
	w.fails(runtime.Request{Action: "create-user", Inputs: inputs{"name": "nora"}}, types.ResponseMismatch)
}
