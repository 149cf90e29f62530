package search_test

import (
	"strings"
	"testing"

	"github.com/itda-go/itda/mcp/internal/search"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

const actions = `
desk|list-ticket-labels|GET|/tickets/{id}/labels|List the labels of a ticket
desk|get-ticket|GET|/tickets/{id}|Get a ticket
desk|list-tickets|GET|/tickets|List tickets
desk|delete-ticket|DELETE|/tickets/{id}|Delete a ticket
desk|create-ticket|POST|/tickets|Create a ticket
desk|patch-ticket|PATCH|/tickets/{id}|
desk|list-pins|GET|/pins|List pinned tickets
desk|unset-pin|DELETE|/pins/{id}|Take a pin off a ticket
desk|set-pin|PUT|/pins/{id}|Put a pin on a ticket
desk|list-categories|GET|/categories|
desk|get-prs|GET|/pullRequests|
wiki|list-categories|GET|/categories|
office|list-board|GET|/bbs|사내 공지사항 목록
office|list-menu|GET|/food|구내식당 식단표
office|list-rooms|GET|/kaigi|会議室の一覧`

func index() *search.Index {
	var all []search.Action
	for line := range strings.SplitSeq(strings.TrimSpace(actions), "\n") {
		f := strings.Split(line, "|")
		a := search.Action{Site: &spec.Site{Name: f[0]}, Op: &spec.Operation{Name: f[1], Method: f[2], Path: f[3], Desc: f[4]}, Effect: types.Write}
		if a.Op.Method == "GET" {
			a.Effect = types.Read
		}
		all = append(all, a)
	}
	return search.New(all)
}

func TestFind(t *testing.T) {
	index := index()
	for query, want := range map[string]string{
		"tickets":                "desk.list-tickets",
		"show me one ticket":     "desk.get-ticket",
		"labelled tickets":       "desk.list-ticket-labels",
		"which tickets changed":  "desk.list-tickets",
		"report a new bug":       "desk.create-ticket",
		"editing an issue":       "desk.patch-ticket",
		"erase this ticket":      "desk.delete-ticket",
		"pin a ticket":           "desk.set-pin",
		"CATEGORY":               "desk.list-categories",
		"categories of the wiki": "wiki.list-categories",
		"pull requests":          "desk.get-prs",
		"Desk.Unset-Pin ":        "desk.unset-pin",
		"공지사항을 보여줘":              "office.list-board",
		"오늘 식단은?":                "office.list-menu",
		"티켓을 삭제해줘":               "desk.delete-ticket",
		"ticket을 만들어줘":           "desk.create-ticket",
		"会議室":                    "office.list-rooms",
		"":                       "desk.list-ticket-labels",
		"weather":                "",
		"?!":                     "",
	} {
		got := ""
		if found := index.Find(query, 1).Hits; len(found) > 0 {
			got = found[0].Name()
		}
		if got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("PR을 list-tickets \xff'’s")
	index := index()
	f.Fuzz(func(t *testing.T, query string) {
		seen := map[string]bool{}
		for _, a := range index.Find(query, 20).Hits {
			if seen[a.Name()] {
				t.Errorf("%s is found twice", a.Name())
			}
			seen[a.Name()] = true
		}
	})
}
