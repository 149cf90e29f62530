package mcp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const library = `
- {name: search-books, path: /search/books, effect: read, query: {q: {required: true}}}
- {name: search-people, path: /search/person, effect: read, query: {q: {required: true}}}
- {name: list-popular-books, path: /books/popular, effect: read}
- {name: get-book, path: "/books/{id}", effect: read, params: {id: {type: int}}}
- name: list-book-reviews
  path: "/books/{id}/reviews"
  effect: read
  params: {id: {type: int}}
  query: {order: {enum: [new, old]}, tags: {list: true}, author: {}}
- {name: get-person, path: "/person/{id}", effect: read, params: {id: {type: int}}}
- {name: list-person-books, path: "/person/{id}/books", effect: read, params: {id: {type: int}}}
- {name: list-loans, path: /loans, effect: read}
- {name: delete-loan, method: DELETE, path: "/loans/{id}", params: {id: {type: int}}}
- {name: list-rooms, path: /rooms, effect: read, model: room}
- {name: create-shelf, method: POST, path: /shelves, body: {json: {name: {required: true}}}}
models: {room: {name: {}, seats: {}}}
`

func libraryAgent(t *testing.T) agent {
	r := newRig(t)
	r.addSite("lib", library, nil)
	return r.connect(mcp.Options{Mode: mcp.Catalog}, nil)
}

func TestSearchFindsEveryStep(t *testing.T) {
	a := libraryAgent(t)
	for query, want := range map[string]string{
		"the reviews of the book Middlemarch":          "list-book-reviews search-books",
		"the reviews of the most popular book":         "list-book-reviews list-popular-books",
		"give me the books by George Eliot":            "list-person-books search-people",
		"when was the book 'silas marner' printed?":    "get-book search-books",
		"reviews of the book middlemarch":              "list-book-reviews search-books",
		"count the reviews of a popular book":          "list-book-reviews list-popular-books",
		"delete my first loan":                         "delete-loan list-loans",
		"list the rooms, and make a shelf called Blue": "create-shelf list-rooms",
	} {
		var first []string
		for _, hit := range a.call("itda_search", `{"query":"`+query+`"}`, types.OK).list("/actions")[:2] {
			action, _ := jsontree.Find(hit, "/action")
			first = append(first, strings.TrimPrefix(jsontree.Text(action), "lib."))
		}
		slices.Sort(first)
		equal(t, query, strings.Join(first, " "), want)
	}
}

func TestAHitIsEnoughToCallIt(t *testing.T) {
	a := libraryAgent(t)
	named := a.call("itda_search", `{"query":"reviews of Middlemarch"}`, types.OK)
	equal(t, "inputs", named.at("/actions/0/inputs"), "id*: int, order: new|old, tags: string[], author")
	equal(t, "supplier for a name", named.at("/actions/0/ids_from"), `{"id":"lib.search-books"}`)
	equal(t, "hint", named.at("/hint"), "")
	equal(t, "fields", a.call("itda_search", `{"query":"rooms"}`, types.OK).at("/actions/0/returns"), "name, seats")
	picked := a.call("itda_search", `{"query":"reviews of a popular one"}`, types.OK)
	holds(t, picked.at("/actions"), `"ids_from":{"id":"lib.list-popular-books"}`)
}

func TestSearchSaysWhenNothingFits(t *testing.T) {
	a := libraryAgent(t)
	none := a.call("itda_search", `{"query":"show the weather forecast"}`, types.OK)
	equal(t, "actions", none.at("/actions"), "[]")
	holds(t, none.at("/hint"), "No action fits")
	holds(t, a.call("itda_search", `{"query":"the fines of a loan"}`, types.OK).at("/hint"), "check that one fits: fines")
}
