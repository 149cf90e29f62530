package spec_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/types/spec"
)

func TestRenameInputsMendsEveryReference(t *testing.T) {
	const definition = `
site: {name: wiki, base_url: "https://wiki.test"}
operations:
  - {name: get-page, path: "/pages/{KEY}", effect: read, params: {KEY: {}}}
  - name: edit-page
    method: PUT
    path: "/pages/{PAGE}"
    params: {PAGE: {}}
    headers: {X-Page: "{{PAGE}}"}
    current: {read: get-page, args: {KEY: "{{PAGE}}"}, values: {TEXT: /text}}
    body: {json: {TEXT: {wire: content}}, json_template: {page: ["{{TEXT}}"]}}
    confirm: {read: get-page, args: {KEY: "{{PAGE}}"}, match: {pointer: /text, from: body.TEXT}}
  - {name: move-page, method: POST, path: /move, params: {PAGE: {}}, form: {page: "/pages/{PAGE}", selector: form}}
`
	parse := func(names ...string) *spec.Spec {
		s, err := spec.Parse([]byte(strings.NewReplacer(names...).Replace(definition)))
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	s := parse("KEY", "id", "PAGE", "title", "TEXT", "text")
	s.RenameInputs("get-page", map[string]string{"id": "slug"})
	s.RenameInputs("edit-page", map[string]string{"title": "text", "text": "title"})
	s.RenameInputs("move-page", map[string]string{"title": "text"})
	if got, want := string(s.YAML()), string(parse("KEY", "slug", "PAGE", "text", "TEXT", "title").YAML()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
