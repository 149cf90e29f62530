package runtime

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Keys that error answers have whatever they are about.
var errorKeys = strings.Fields(`message url title status code detail type error errors data documentation_url`)

const maxComplaint = 64 << 10

// namedInputs returns the inputs of op that a rejection mentions. That tells an
// agent what to correct without passing on the site's words.
func namedInputs(op *spec.Operation, resp *net.Response) []string {
	said := complaint(extract.New(resp.URL, resp.Header, resp.Body), resp.Body)
	said = " " + strings.Join(text.Words(said[:min(len(said), maxComplaint)]), " ") + " "
	var named []string
	for _, in := range op.CallerInputs() {
		wire := strings.TrimRight(in.WireName(), "[]")
		if slices.ContainsFunc([]string{in.Name, wire[strings.LastIndexByte(wire, '[')+1:]}, func(name string) bool {
			phrase := strings.TrimSuffix(strings.Join(text.Words(name), " "), " id")
			return phrase != "" && strings.Contains(said, " "+phrase+" ")
		}) {
			named = append(named, in.Name)
		}
	}
	return named
}

// complaint returns the part of an answer that says what is wrong. A form that
// is shown again names all its fields, so of a page only the alerts count.
func complaint(answer *extract.Answer, body []byte) string {
	var said []string
	if whole, ok := answer.JSON(nil); ok {
		jsontree.Walk(whole, func(key string, v jsontree.Value) {
			if !slices.Contains(errorKeys, key) || key == "title" && jsontree.Kind(v) == "array" {
				said = append(said, key)
			}
			if s, ok := v.(jsontree.String); ok && !strings.Contains(string(s), "://") {
				said = append(said, string(s))
			}
		})
		return strings.Join(said, " ")
	}
	root, err := answer.Document()
	if err != nil || !answer.IsHTML() {
		return string(body)
	}
	alerts, _ := css.Compile(`[class*=error], [id*=error], [class*=invalid], [role=alert]`) // a constant
	found := alerts.All(root)
	for _, alert := range found[:min(len(found), 20)] {
		said = append(said, page.Text(alert))
	}
	return strings.Join(said, " ")
}
