package recording_test

import (
	"testing"

	"github.com/itda-go/itda/setup/internal/draft/recording"
	"github.com/itda-go/itda/types/har"
)

func TestAnApplicationsOwnFilesAreNoActions(t *testing.T) {
	const texts, records = `{"save": "Save", "menu": {"open": "Open"}}`, `[{"id": 1, "name": "English"}]`
	const byScript, asHTML = "> Sec-Fetch-Dest: empty", "< Content-Type: text/html"
	for _, c := range []struct {
		call     har.Entry
		isAction bool
	}{
		{entry("GET /assets/lang/lang-en.json", texts), false},
		{entry("GET /locales/pt-BR/common.json", texts), false},
		{entry("GET /api/translations?locale=de", texts), false},
		{entry("GET /ko.json", texts), false},
		{entry("GET /static/icons.json", `{"home": 61461}`), false},
		{entry("GET /views/notes.html", byScript, asHTML, "<table><tr><th>A<th>B<tr><td>a b<td>1<tr><td>c d<td>2<tr><td>e f<td>3</table>"), false},
		{entry("GET /api/languages", records), true},
		{entry("GET /static/books.json", records), true},
		{entry("GET /api/assets/summary", `{"count": 7}`), true},
		{entry("GET /me.json", `{"login": "mina", "mail": "mina@port.test"}`), true},
		{entry("GET /api/messages/me", `{"from": "mina", "text": "Hello"}`), true},
	} {
		r, _ := drafted(t, []har.Entry{entry("GET /api/notes", records), c.call}, recording.Options{})
		if isAction := len(r.Spec.Operations) > 1; isAction != c.isAction {
			t.Errorf("%s gave %q", c.call.Request.URL, r.Spec.OperationNames())
		}
	}
}

func TestFormsAtOneAddressStayApart(t *testing.T) {
	post := func(body string) har.Entry {
		return entry("POST /desk.php", "> Content-Type: application/x-www-form-urlencoded", ">> "+body, `{"ok": true}`)
	}
	r, _ := drafted(t, []har.Entry{
		post("id=7&room=Pier&seats=4"), post("id=7&guest=Noor&arrives=Monday"), post("id=8&room=Dock&seats=2&floor=1"),
	}, recording.Options{})
	ops := r.Spec.Operations
	if len(ops) != 2 || len(ops[0].Body.Form) != 4 || len(ops[1].Body.Form) != 3 {
		t.Errorf("drafted\n%s", r.Spec.YAML())
	}
}
