//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed tracker.yaml
var trackerDefinition string

const (
	issueCount    = 250
	issuesPerPage = 25
	staleCount    = 15 // of the issues, those with the label "stale"

	trackerToken = "9f2c4e7a1b8d3056" // as its forms have it

	typo, mended = "recceived", "received"
	gateCode     = "4711-ORCA"
)

type issue struct {
	ID                        int
	Title, Text, Label, State string
}

// A tracker is the site of the whole jobs. It has only pages and forms, so both contenders use the same.
type tracker struct {
	address string

	mu       sync.Mutex
	issues   []issue
	handbook string // a paragraph a line
}

func seedIssues() []issue {
	labels := []string{"bug", "feature", "bug", "question", "bug", "docs", "feature"}
	texts := prose(issueCount)
	var issues []issue
	for i, n := range notices(issueCount) {
		label := labels[i%len(labels)]
		if i%16 == 0 && i/16 < staleCount {
			label = "stale"
		}
		issues = append(issues, issue{ID: i + 1, Title: n.Title, Text: texts[i], Label: label, State: "open"})
	}
	return issues
}

// seedHandbook is about 60 KB, with a typo in its middle and a fact at its end.
func seedHandbook() string {
	const length = 180
	paragraphs := prose(length)
	paragraphs[length/2] += " Parcels are " + typo + " at the north gate."
	paragraphs[length-1] += " The code of the fuel dock is " + gateCode + "."
	return strings.Join(paragraphs, "\n")
}

func stockCSV() string {
	csv := "item,shelf,count\n"
	for _, n := range notices(40) {
		csv += fmt.Sprintf("part-%d,%s,%d\n", n.ID, n.Author, n.Views)
	}
	return csv
}

func (b *bench) serveTracker() *tracker {
	t := &tracker{issues: seedIssues(), handbook: seedHandbook()}
	mux := http.NewServeMux()
	show := func(pattern, name string, data func(*http.Request) any) {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			t.mu.Lock()
			defer t.mu.Unlock()
			_, _ = w.Write(render(name, data(r)))
		})
	}
	save := func(pattern string, change func(*http.Request)) {
		mux.HandleFunc("POST "+pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("csrf_token") != trackerToken {
				http.Error(w, "no token", http.StatusForbidden)
				return
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			change(r)
			http.Redirect(w, r, strings.TrimSuffix(r.URL.Path, "/edit"), http.StatusSeeOther)
		})
	}
	show("/issues", "issues", t.listPage)
	show("/issues/{id}", "issue", func(r *http.Request) any { return t.issueOf(r) })
	show("/issues/{id}/edit", "edit-issue", func(r *http.Request) any { return t.issueOf(r) })
	show("/handbook", "handbook", func(*http.Request) any { return strings.Split(t.handbook, "\n") })
	show("/handbook/edit", "edit-handbook", func(*http.Request) any { return t.handbook })
	save("/issues/{id}/edit", func(r *http.Request) {
		saved := t.issueOf(r)
		saved.Title, saved.Text, saved.State = r.FormValue("title"), r.FormValue("text"), r.FormValue("state")
	})
	save("/handbook/edit", func(r *http.Request) {
		t.handbook = strings.ReplaceAll(r.FormValue("text"), "\r\n", "\n")
	})
	mux.HandleFunc("GET /files/stock.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", `attachment; filename="stock.csv"`)
		_, _ = w.Write([]byte(stockCSV()))
	})
	server := httptest.NewServer(mux)
	b.cleanup(server.Close)
	t.address = server.URL
	return t
}

func (t *tracker) issueOf(r *http.Request) *issue {
	return &t.issues[must(strconv.Atoi(r.PathValue("id")))-1]
}

func (t *tracker) listPage(r *http.Request) any {
	label := r.FormValue("label")
	listed := slices.DeleteFunc(slices.Clone(t.issues), func(i issue) bool { return label != "" && i.Label != label })
	number, _ := strconv.Atoi(r.FormValue("page"))
	number = max(number, 1)
	var page struct {
		Issues []issue
		Next   string
	}
	page.Issues = listed[min((number-1)*issuesPerPage, len(listed)):]
	if len(page.Issues) > issuesPerPage {
		page.Issues = page.Issues[:issuesPerPage]
		page.Next = "/issues?" + url.Values{"label": {label}, "page": {strconv.Itoa(number + 1)}}.Encode()
	}
	return page
}

// state returns what the site holds now.
func (t *tracker) state() (issues []issue, handbook string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.issues), t.handbook
}
