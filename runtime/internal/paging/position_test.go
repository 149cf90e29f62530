package paging_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// Whatever a site names as its next page, itda asks for the same list.
func FuzzNext(f *testing.F) {
	for _, seed := range []string{"/notes?page=2", "https://other.example/notes?page=3", "../notes/4", "5"} {
		f.Add(seed)
	}
	s, err := spec.Parse([]byte(`{site: {name: a, base_url: "https://example.com"}, operations: [
  {name: a, path: /notes, query: {page: {}}, pagination: {style: page, next: "header:next", send: {query: page}}},
  {name: b, path: "/notes/{page}", params: {page: {type: int, default: 1}}, pagination: {style: page, next: "header:next", send: {params: page}}}]}`))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, next string) {
		for i := range s.Operations {
			values := spec.Values{Op: &s.Operations[i]}
			first, _ := s.Render(values)
			answer := extract.New(first.URL, http.Header{"Next": {next}}, nil)
			at := paging.Page{Values: values, Asked: first.URL, Answer: answer, Data: jsontree.Array{nil}}.Next().Page
			if at == nil {
				continue
			}
			if values.Given, err = at.Apply(values.Op, nil); err != nil {
				continue
			}
			parent := &url.URL{Path: "."}
			if req, err := s.Render(values); err == nil && *req.URL.ResolveReference(parent) != *first.URL.ResolveReference(parent) {
				t.Errorf("%q leads to %s", next, req.URL)
			}
		}
	})
}
