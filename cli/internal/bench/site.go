//go:build linux

package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"text/template"

	"github.com/itda-go/itda/types/text"
)

const (
	listLength = 30
	apiKey     = "k-3f9a1c7e5b2d8046"
)

type notice struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	Author string `json:"author"`
	Date   string `json:"date"`
	Views  int    `json:"views"`
}

func notices(n int) []notice {
	subjects := []string{
		"Lift maintenance in the east wing", "Canteen menu", "New rules for travel expenses",
		"Fire drill", "Server room access",
	}
	authors := []string{"Facilities", "Catering", "Finance"}
	all := make([]notice, n)
	for i := range all {
		all[i] = notice{
			ID: 1001 + i, Title: fmt.Sprintf("%s, week %d.", subjects[i%5], i+1), Author: authors[i%3],
			Date: fmt.Sprintf("2026-03-%02d", i%28+1), Views: i * 37 % 500,
		}
	}
	return all
}

// holdsRecords reports whether output has every field of the list, in order.
func holdsRecords(output string) (found bool) {
	for _, n := range notices(listLength) {
		for _, field := range []any{n.ID, n.Title, n.Author, n.Date, n.Views} {
			if _, output, found = strings.Cut(output, fmt.Sprint(field)); !found {
				return false
			}
		}
	}
	return true
}

func wantRecords(output string) {
	if !holdsRecords(output) {
		panic(fmt.Errorf("a record is missing from: %s", text.Line(output, 500)))
	}
}

// prose returns paragraphs of about 330 bytes, of which no two in a row are alike.
func prose(paragraphs int) []string {
	subjects := []string{"The harbour master", "A visiting skipper", "The night watch", "Each pilot", "The chandler"}
	deeds := []string{"checks the moorings", "logs the tide", "inspects the crane", "counts the fenders"}
	times := []string{"before dawn", "when the wind turns", "on the first of the month"}
	all := make([]string, paragraphs)
	for i := range all {
		var sentences []string
		for n := 4 * i; n < 4*(i+1); n++ {
			subject, deed, when := subjects[n%len(subjects)], deeds[n%len(deeds)], times[n%len(times)]
			sentences = append(sentences, fmt.Sprintf("%s %s at berth %d %s, and notes it.", subject, deed, n+1, when))
		}
		all[i] = strings.Join(sentences, " ")
	}
	return all
}

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*.html"))

func render(name string, data any) []byte {
	var out bytes.Buffer
	check(templates.ExecuteTemplate(&out, name, data))
	return out.Bytes()
}

func page(name string, records int) []byte { return render(name, notices(records)) }

func listJSON(records int) []byte {
	return fmt.Appendf(nil, `{"total":%d,"items":%s}`, records, must(json.Marshal(notices(records))))
}

// serve starts a site with so many records on a port of its own, and returns its address.
func (b *bench) serve(records int) string {
	fixed := func(mediaType string, body []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
			_, _ = w.Write(body)
		}
	}
	list := fixed("application/json", listJSON(records))
	mux := http.NewServeMux()
	mux.Handle("GET /notices", fixed("text/html", page("served", records)))
	mux.Handle("GET /drawn", fixed("text/html", page("drawn", 0)))
	mux.Handle("GET /feed", list)
	mux.HandleFunc("GET /api/notices", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != apiKey {
			http.Error(w, "no key", http.StatusUnauthorized)
			return
		}
		list(w, r)
	})
	server := httptest.NewServer(mux)
	b.cleanup(server.Close)
	return server.URL
}
