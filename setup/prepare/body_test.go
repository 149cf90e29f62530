package prepare

import (
	"strings"
	"testing"
)

func TestTheFieldsOfADocumentedBody(t *testing.T) {
	const request, answer = "```json\n{\"title\": \"x\", \"author\": {\"id\": 7}}\n```\n", "```json\n{\"created\": true}\n```\n"
	for written, want := range map[string]string{
		"POST /a\n\nRequest body:\n" + request + "Response:\n" + answer:                   "title author.id",
		"POST /a\n\nIt returns:\n" + answer:                                               "",
		"POST /a\n```sh\ncurl -X POST https://example.com/a -d '{\"title\": \"x\"}'\n```": "title",
		"POST /a\n```sh\ncurl https://example.com/a -d title=x -d 'due=1&done=0'\n```":    "title due done",
		"```http\nPUT /a\n\n{\"title\": \"x\"}\n\nHTTP/1.1 200 OK\n{\"ok\": true}\n```":   "title",
		"GET /a\n\nExample request:\n" + request:                                          "",
	} {
		s, _ := routesIn(textLines(written))
		if got := strings.Join(s.routes[0].Body, " "); got != want {
			t.Errorf("%q:\n got %q\nwant %q", written, got, want)
		}
	}
}

func TestRoutesThatMatchComeFirst(t *testing.T) {
	routes := matchesFirst([]Route{
		{ID: "a", Path: "/users"}, {ID: "b", Path: "/issues", Query: []string{"label"}}, {ID: "c", Path: "/labels"},
	}, []string{"labels"})
	if got := routes[0].ID + routes[1].ID + routes[2].ID; got != "cba" {
		t.Errorf("the order is %s", got)
	}
}
