package webpage

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/words"
)

// A search box that no form sends is left to a script. Typing into it in the hidden
// browser shows where that sends the words.

// WordToType returns what to look for in the page's list, or "" unless a script may work a search box there.
func (p *Page) WordToType() string {
	isBox := func(n *node) bool {
		isText := n.is(atom.Input) && slices.Contains([]string{"", "text", "search"}, n.attr("type"))
		says := words.Of(n.attr("type"), n.attr("name"), n.attr("id"), n.attr("placeholder"), n.attr("aria-label"))
		f := n.within(atom.Form)
		isUnsent := n.attr("name") == "" || f == nil || strings.Contains(f.attr("onsubmit"), "return false")
		return isText && isUnsent && !n.unseen && says.Has(narrowingWords)
	}
	if !p.HasScripts() || !slices.ContainsFunc(p.source.tree.nodes, isBox) {
		return ""
	}
	return p.source.commonWord()
}

// SearchAt returns the search that a script has made by asking for word at an
// address of the page's origin, or nil.
func (p *Page) SearchAt(asked, word string) *Search {
	found, err := address.Parse(asked)
	if err != nil || !address.SameOrigin(found, p.URL()) {
		return nil
	}
	r := p.Route(found)
	holder := r.FindLast(word)
	if holder == nil {
		return nil
	}
	search := &Search{Key: holder.Key, Found: found, IsOwn: p.IsAnsweredBy(found)}
	if holder.Key != "" {
		search.Empty = route.With(found, route.Part{Key: holder.Key, Value: Unfindable})
		return search
	}
	at := strings.LastIndex(found.Path, word)
	if at < 0 {
		return nil
	}
	search.Word, search.Empty = word, new(*found)
	search.Empty.Path, search.Empty.RawPath = found.Path[:at]+Unfindable+found.Path[at+len(word):], ""
	return search
}

// A Post is how a script sends a search, other than its words.
type Post struct {
	fields  []spec.Pair
	headers []spec.Pair
	step    spec.Step // fetches its tokens
}

// PostedSearch returns the sample of a search that the page's script has posted for
// word and then for [Unfindable]. It is nil if itda could not send that.
func (p *Page) PostedSearch(found, empty har.Entry, word string) *SearchSample {
	sent, err := url.ParseQuery(string(found.Request.Body.Data))
	to, _ := address.Parse(found.Request.URL)
	if err != nil || to == nil || !address.SameOrigin(to, p.URL()) || slices.ContainsFunc(p.Route(p.URL()).Query, isSecret) {
		return nil
	}
	sample := &SearchSample{Post: &Post{step: spec.Step{Name: "form", Path: p.URL().RequestURI()}}}
	post, isWhole := sample.Post, true
	pair := func(name, value string) spec.Pair {
		if !redact.IsFormToken(name) && !isSecret(route.Part{Key: name, Value: value}) {
			isWhole = isWhole && !strings.Contains(value, "{{")
			return spec.Pair{Name: name, Value: value}
		}
		source := p.sourceOfToken(name, value, found.Request.Header)
		isWhole = isWhole && source != ""
		return spec.Pair{Name: name, Value: post.fetch(source)}
	}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		isWhole = isWhole && len(sent[name]) == 1
		if sent.Get(name) == word && sample.Key == "" {
			sample.Key = name
		} else {
			post.fields = append(post.fields, pair(name, sent.Get(name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found.Request.Header)) {
		if name == "X-Requested-With" || redact.IsFormToken(name) {
			post.headers = append(post.headers, pair(name, found.Request.Header.Get(name)))
		}
	}
	if sample.Key == "" || !isWhole {
		return nil
	}
	answerTo := func(word string, call har.Entry) *extract.Answer {
		header := http.Header{"Content-Type": {"text/html; charset=utf-8"}} // the browser has decoded it
		return extract.New(route.With(to, route.Part{Key: sample.Key, Value: word}), header, call.Response.Body.Data)
	}
	sample.Found, sample.Empty = answerTo(word, found), answerTo(Unfindable, empty)
	return sample
}

// sourceOfToken says where a preflight step finds the token that was sent under name, or returns "".
func (p *Page) sourceOfToken(name, value string, sent http.Header) string {
	cookies, _ := http.ParseCookie(sent.Get("Cookie")) // it may have none
	for _, cookie := range cookies {
		if cookie.Value == value && redact.IsFormToken(cookie.Name) {
			return "cookie:" + cookie.Name
		}
	}
	for _, n := range p.source.page.Elements(atom.Input, atom.Meta) {
		called := page.Attr(n, "name")
		switch {
		case page.Is(n, atom.Input) && called == name && page.Attr(n, "type") == "hidden":
			return "css:input[name=" + quoted(called) + "]@value"
		case page.Is(n, atom.Meta) && redact.IsFormToken(called) && (page.Attr(n, "content") == value || redact.IsFormToken(name)):
			return "css:meta[name=" + quoted(called) + "]@content"
		}
	}
	return ""
}

// fetch has the step read source, and returns the placeholder of its value.
func (p *Post) fetch(source string) string {
	name := "token" + strconv.Itoa(len(p.step.Extract)+1)
	p.step.Extract = append(p.step.Extract, spec.Pair{Name: name, Value: source})
	return "{{step.form." + name + "}}"
}

// sendAs makes r, which was drafted as if the words were in its query under key, the POST that it is.
func (p *Post) sendAs(r *read, key string) {
	isWords := func(in spec.Input) bool { return in.WireName() == key }
	body := &spec.Body{Form: []spec.Input{r.Query[slices.IndexFunc(r.Query, isWords)]}}
	taken := namesOf(&r.Operation)
	for _, field := range p.fields {
		in := taken.Field(field.Name)
		in.Const = jsontree.String(field.Value)
		body.Form = append(body.Form, in)
	}
	r.Method, r.Body, r.Headers, r.Query = http.MethodPost, body, p.headers, slices.DeleteFunc(r.Query, isWords)
	if len(r.Query) == 0 {
		r.Query = nil
	}
	r.Evidence = "a script's POST " + strings.TrimPrefix(r.Evidence, "GET ")
	if p.step.Extract != nil {
		r.Preflight = []spec.Step{p.step}
	}
}
