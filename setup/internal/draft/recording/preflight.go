package recording

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const noSource = "it is a token, and no recorded page or answer hands it out"

// maxLookBack is how many earlier calls are searched for the one that gave a token.
const maxLookBack = 100

// earlier returns the reads of a's origin that came before its last sample, latest first.
func (a *action) earlier() []*call {
	var reads []*call
	for _, c := range slices.Concat(a.pages, a.calls[max(a.last.index-maxLookBack, 0):a.last.index]) {
		if c.index < a.last.index && c.isGET() && !c.signsIn && !c.redirected() && address.SameOrigin(c.url, a.last.url) {
			reads = append(reads, c)
		}
	}
	slices.SortFunc(reads, func(x, y *call) int { return y.index - x.index })
	return slices.Compact(reads)
}

// formPage returns the page with the form that sent a's request, or nil.
func (a *action) formPage() *call {
	if a.submission == nil {
		return nil
	}
	return a.submission.page
}

// formField returns the field called name in a's form. It is empty if there is none.
func (a *action) formField(name string) *form.Field {
	if a.submission == nil {
		return &form.Field{}
	}
	return cmp.Or(a.submission.form.Field(name), &form.Field{})
}

// isBlankForm reports whether a's form is for a new record, so that what it shows
// filled in are the site's defaults and not the values of any record.
func (a *action) isBlankForm() bool {
	source := a.formPage()
	return source != nil && !slices.ContainsFunc(source.query, func(p har.Param) bool { return route.IsID(p.Value) }) &&
		slices.ContainsFunc(text.Words(path.Base(source.url.Path)), func(word string) bool {
			return slices.Contains([]string{"new", "create", "add", "write", "compose"}, word)
		})
}

// fetch adds the preflight step that gets a fresh value for the field or header
// called name, and returns its placeholder, or "" if nothing hands one out.
func (a *action) fetch(name string) string {
	if a.formField(name).Type == "hidden" {
		return a.step(a.formPage(), name, inputSource(name))
	}
	reads := a.earlier()
	// A call that sent the value itself may not answer without it.
	needsIt := func(c *call) bool { return c.Request.Header.Get(name) != "" }
	if a.last.isGET() || slices.ContainsFunc(reads, func(c *call) bool { return c.page != nil }) {
		reads = slices.DeleteFunc(reads, needsIt)
	}
	// A page whose address needs no id suits every call.
	slices.SortStableFunc(reads, func(x, y *call) int {
		_, xs := pathOf(x.url)
		_, ys := pathOf(y.url)
		return min(len(xs), 1) - min(len(ys), 1)
	})
	for _, find := range []func(*call, string) string{sameNamed, inMeta, inAnswer, inCookie} {
		for _, c := range reads {
			if source := find(c, name); source != "" {
				return a.step(c, name, source)
			}
		}
	}
	return ""
}

func inputSource(name string) string { return "css:input[name=" + cssString(name) + "]@value" }

func cssString(s string) string {
	if strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz_-") == "" {
		return s
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s) + "'"
}

// guards reports whether a value called name could be a token against forgery.
// Any other credential must not be fetched for an agent's call.
func guards(name string) bool {
	return redact.IsFormToken(name) || strings.Trim(strings.ToLower(name), "_") == "token"
}

func hiddenInput(c *call, matches func(string) bool) string {
	if c.page == nil {
		return ""
	}
	for _, f := range c.page.forms {
		for _, field := range f.Fields {
			if field.Type == "hidden" && !field.IsEmpty() && matches(field.Name) {
				return inputSource(field.Name)
			}
		}
	}
	return ""
}

func sameNamed(c *call, name string) string {
	if c.Response.Header.Get(name) != "" {
		return "header:" + name
	}
	return hiddenInput(c, func(control string) bool { return control == name })
}

func inMeta(c *call, name string) string {
	if c.page == nil || !guards(name) || isFromCookie(c, name) {
		return ""
	}
	for _, meta := range c.page.metas {
		if called := attr(meta, "name"); redact.IsFormToken(called) && !namesTheToken(called) && called != "csp-nonce" {
			return "css:meta[name=" + cssString(called) + "]@content"
		}
	}
	return hiddenInput(c, guards)
}

// isFromCookie reports whether name is a header in which scripts echo a cookie, such as XSRF-TOKEN.
func isFromCookie(c *call, name string) bool {
	cookie, found := strings.CutPrefix(inCookie(c, name), "cookie:")
	return found && (strings.EqualFold(name, "X-XSRF-Token") || isEchoOf(name, cookie))
}

func inAnswer(c *call, name string) string {
	var find func(v jsontree.Value, at string) string
	find = func(v jsontree.Value, at string) string {
		object, _ := v.(jsontree.Object)
		for _, m := range object {
			if jsontree.Kind(m.Value) == "string" && (redact.IsFormToken(m.Key) && !namesTheToken(m.Key) || m.Key == "token" && redact.IsFormToken(c.url.Path)) {
				return "json:" + jsontree.Join(at, m.Key)
			}
			if source := find(m.Value, jsontree.Join(at, m.Key)); source != "" {
				return source
			}
		}
		return ""
	}
	if !guards(name) || slices.ContainsFunc(c.query, func(p har.Param) bool { return p.Value == blanked }) {
		return ""
	}
	return find(c.answer(), "")
}

func inCookie(c *call, name string) string {
	for _, p := range slices.Concat(cookies(c.Response.Header, "Set-Cookie"), cookies(c.Request.Header, "Cookie")) {
		if redact.IsFormToken(p.Name) && guards(name) && (c.page != nil || c.query == nil) {
			return "cookie:" + p.Name
		}
	}
	return ""
}

// step has the preflight read source from c's address, and returns the value's placeholder.
func (a *action) step(c *call, name, source string) string {
	i := slices.Index(a.sources, c)
	if i < 0 {
		i, a.sources = len(a.sources), append(a.sources, c)
		a.op.Preflight = append(a.op.Preflight, spec.Step{Name: strings.TrimSuffix("form"+strconv.Itoa(i+1), "1"), Path: a.stepPath(c)})
	}
	step := &a.op.Preflight[i]
	j := slices.IndexFunc(step.Extract, func(e spec.Pair) bool { return e.Value == source })
	if j < 0 {
		key := "csrf"
		if !guards(name) || len(step.Extract) > 0 {
			key = strings.Trim(spec.InputName(strings.ToLower(strings.ReplaceAll(name, ".", "_")), func(string) bool { return false }), "_")
		}
		j, step.Extract = len(step.Extract), append(step.Extract, spec.Pair{Name: key, Value: source})
	}
	return "{{step." + step.Name + "." + step.Extract[j].Name + "}}"
}

// stepPath returns c's address, with the action's inputs for the ids in it.
func (a *action) stepPath(c *call) string {
	template, params := pathOf(c.url)
	for _, in := range params {
		a.needs(in)
	}
	var query []string
	for _, p := range c.query {
		switch {
		case p.Value == hidden || p.Value == "":
		case route.IsID(p.Value):
			in := spec.Input{Name: spec.InputName(p.Name, func(string) bool { return false })}
			a.needs(in)
			query = append(query, url.QueryEscape(p.Name)+"={"+in.Name+"}")
		default:
			query = append(query, url.QueryEscape(p.Name)+"="+url.QueryEscape(p.Value))
		}
	}
	return strings.TrimSuffix(template+"?"+strings.Join(query, "&"), "?")
}

// needs adds in to the action's params, unless the request itself has such an input.
func (a *action) needs(in spec.Input) {
	sent := false
	a.last.sent(func(name, _ string) { sent = sent || name == in.Name })
	if _, inBody := jsontree.Child(a.last.json, in.Name); !a.names[in.Name] && !sent && !inBody {
		in.Desc = "which page the form is on"
		a.names[in.Name], a.op.Params = true, append(a.op.Params, in)
	}
}
