package runtime

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/internal/shown"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxNotedLinks bounds what one page adds to itda.db.
const maxNotedLinks = 2000

func (c *call) viewer() shown.Viewer {
	return shown.Viewer{Site: c.spec.Site.Name, Account: c.account()}
}

// keyOf returns one spelling of an address, which is the same for a link and for
// what the caller was shown of it: that has lost its secrets.
func (c *call) keyOf(u *url.URL) string {
	var pairs []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if plain, err := url.QueryUnescape(pair); err == nil {
			key, value, _ := strings.Cut(plain, "=")
			if value == redact.Private || redact.IsSecret(key, value) || c.redactor.Text(value) == redact.Private {
				continue
			}
			pair = url.QueryEscape(key) + "=" + url.QueryEscape(value)
		}
		pairs = append(pairs, pair)
	}
	path := strings.TrimPrefix((&url.URL{Path: u.Path}).EscapedPath(), "/")
	return address.Origin(u) + "/" + path + "?" + strings.Join(pairs, "&")
}

// mayOpen decides whether open-page opens u at once: it is the front page, a
// link that this account was shown as navigation, or what a declared read would send.
func (c *call) mayOpen(ctx context.Context, u *url.URL) (policy.Decision, error) {
	target := policy.Target{Request: policy.Request{URL: u.String()}}
	wasShown, err := c.shown.Has(ctx, c.viewer(), shown.Link, c.keyOf(u))
	switch {
	case err != nil:
		return policy.Decision{}, err
	case wasShown && !c.hasSecretValue(u):
		return policy.Decision{Allowed: true, Reason: "a page showed it as navigation"}, nil
	case c.isFrontPage(u):
		target.Given = true
		return policy.MayOpen(target), nil
	}
	if read := c.readThatSends(u); read != nil {
		target.Route = read.Path
		return policy.MayOpen(target), nil
	}
	if decision := policy.MayOpen(target); !decision.Allowed {
		return decision, nil
	}
	return policy.Decision{Reason: "no page has shown it as navigation in the last hour, and no read declares it"}, nil
}

// hasSecretValue reports whether the caller has added what [call.keyOf] overlooks, such as a token.
func (c *call) hasSecretValue(u *url.URL) bool {
	for key, values := range u.Query() {
		if slices.ContainsFunc(values, func(value string) bool { return redact.IsSecret(key, value) }) {
			return true
		}
	}
	return false
}

// isFrontPage reports whether u is the action's path, or the default of its address.
func (c *call) isFrontPage(u *url.URL) bool {
	byPath := jsontree.Object{{Key: spec.AddressInput, Value: jsontree.String("")}}
	return slices.ContainsFunc([]jsontree.Object{nil, byPath}, func(given jsontree.Object) bool {
		front, err := c.spec.PageAddress(spec.Values{Op: c.op, Given: given})
		return err == nil && front.RequestURI() == u.RequestURI()
	})
}

// readThatSends returns a declared read that would GET u for some inputs, or nil.
func (c *call) readThatSends(u *url.URL) *spec.Operation {
	for i := range c.spec.Operations {
		op := &c.spec.Operations[i]
		if op.Method != http.MethodGet || op.AnyPage != "" || op.Auth != c.op.Auth || !policy.IsRead(op) {
			continue
		}
		args, fits := c.spec.ArgsFor(op, u)
		given, err := op.Bind(args)
		if !fits || err != nil {
			continue
		}
		if _, verdict, err := c.render(spec.Values{Op: op, Given: given}); err == nil && verdict.Effect == types.Read {
			return op
		}
	}
	return nil
}

// navigationOf returns the links of p, on its origin, that policy lets itda open.
func (c *call) navigationOf(p *page.Page) []page.Evidence {
	turnsPage := map[*html.Node]bool{}
	pager := reading.Pager(p)
	if pager.Next != nil {
		turnsPage[pager.Next.Node] = true
	}
	var navigation []page.Evidence
	for _, link := range p.Evidence() {
		if turnsPage[link.Node] && link.Role != page.Prose {
			link.Role = page.Pager
		}
		// A closed menu is a click away, but any other hidden link may be a trap.
		isShown := link.Role == page.Menu || !isOutOfSight(p, link.Node)
		if isShown && address.SameOrigin(link.URL, p.URL) && policy.MayOpenLink(link).Allowed {
			navigation = append(navigation, link)
		}
		if len(navigation) == maxNotedLinks {
			break
		}
	}
	return navigation
}

func isOutOfSight(p *page.Page, n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if p.Hides(n) {
			return true
		}
	}
	return false
}

// maxFormLinks bounds the links that [withFormLinks] adds.
const maxFormLinks = 100

// withFormLinks adds to a reading's menu the navigation that is drawn as buttons,
// such as New and Edit. A reader has no use for it, but it is the way to the forms.
func withFormLinks(read reading.Reading, navigation []page.Evidence) reading.Reading {
	listed := map[string]bool{}
	for _, entry := range read.Menu {
		listed[entry.Address] = true
	}
	added := 0
	for _, link := range navigation {
		target := link.URL.String()
		if added == maxFormLinks || listed[target] || !policy.ShowsForm(link) {
			continue
		}
		if strings.Contains(read.Text, "("+target+")") {
			continue
		}
		listed[target] = true
		added++
		read.Menu = append(read.Menu, reading.Link{Text: text.Line(text.Visible(link.Label), 80), Address: target})
	}
	return read
}
