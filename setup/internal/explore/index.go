package explore

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
)

// Some APIs have no description, but an index at their root: the address of each list, by its name.

// maxIndexed is how many of an index's lists are opened.
const maxIndexed = 8

// An Indexed is a list that an API's index names, as it was answered.
type Indexed struct {
	Name string
	Call har.Entry
}

// MayBeIndex reports whether a is an index, or a page that may show one to a browser.
func MayBeIndex(a *extract.Answer) bool {
	vary, _ := a.Value(nil, "header:Vary")
	return a.IsHTML() && httpguts.HeaderValuesContainsToken([]string{vary}, "Accept") || addressesIn(a) != nil
}

// Index opens the lists of the index that first is, or has a JSON form of.
func (e *Explorer) Index(ctx context.Context, first *extract.Answer) []Indexed {
	if first.IsHTML() {
		first = e.document(ctx, first.URL())
	}
	if first == nil {
		return nil
	}
	var lists []Indexed
	for _, entry := range addressesIn(first) {
		if call := e.Call(ctx, entry.url); call != nil {
			lists = append(lists, Indexed{entry.name, *call})
		}
	}
	return lists
}

// Call fetches the JSON at u, as a page's script would. It returns nil if that fails.
func (e *Explorer) Call(ctx context.Context, u *url.URL) *har.Entry {
	resp, err := e.Open(ctx, Lead{URL: u, Kind: Document})
	if err != nil || !address.SameOrigin(resp.URL, u) {
		return nil
	}
	body := har.Body{Type: resp.Header.Get("Content-Type"), Data: resp.Body}
	return &har.Entry{
		Started: e.Parts.Clock.Now(), Kind: "fetch",
		Request:  har.Request{Method: http.MethodGet, URL: resp.URL.String(), Header: http.Header{"Accept": {"application/json"}}},
		Response: har.Response{Status: resp.Status, Header: resp.Header, Body: body},
	}
}

type indexEntry struct {
	name string
	url  *url.URL
}

// addressesIn returns the entries of an index such as {"tasks": "https://…/tasks/"}, or
// one in HAL. It returns nil if a has anything else.
func addressesIn(a *extract.Answer) []indexEntry {
	data, _ := a.JSON(nil)
	members, _ := data.(jsontree.Object)
	if links, isHAL := members.Get("_links"); isHAL && len(members) == 1 {
		members, _ = links.(jsontree.Object)
	}
	var entries []indexEntry
	for _, m := range members {
		if href, isLink := jsontree.Child(m.Value, "href"); isLink {
			m.Value = href
		}
		written, _, _ := strings.Cut(jsontree.Text(m.Value), "{") // a template's optional inputs
		u := a.Resolve(written)
		if u == nil || !strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "http") {
			return nil
		}
		// An index may name commands too. A router's lists end in a slash.
		isList := (route.NamesMany(m.Key) || strings.HasSuffix(u.Path, "/"+m.Key+"/")) && policy.ChangeWord(m.Key) == ""
		if address.SameOrigin(u, a.URL()) && isList && len(entries) < maxIndexed {
			entries = append(entries, indexEntry{m.Key, u})
		}
	}
	return entries
}
