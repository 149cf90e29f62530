package tour

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A view is a place in an application: an address, and the menu's buttons to press there.
type view struct {
	address *url.URL
	presses []string // labels
	key     string   // the same for views of one shape; it has no values
	label   string   // of the menu's entry, if one leads to it
	rank    int
	mayAsk  bool // its Search may be pressed, if it lists nothing until then
}

// The ranks of views, in the order that they are opened.
const (
	linkToMany = iota
	buttonToMany
	otherLink
	otherButton
	aside
)

var asideWords = words.NewList(`setting* preference* profile account help about doc docs documentation support
	feedback admin* plugin* config*`)

func rankOf(label string, isButton bool) int {
	all := text.Words(label)
	namesMany := len(all) > 0 && route.NamesMany(all[len(all)-1])
	switch {
	case words.Of(label).Has(asideWords):
		return aside
	case namesMany && isButton:
		return buttonToMany
	case namesMany:
		return linkToMany
	case isButton:
		return otherButton
	}
	return otherLink
}

func viewAt(u *url.URL) view { return view{address: u, key: route.WithoutValues(u, nil)} }

// id tells apart the entries of a menu that have one shape, as the tables of a database do.
func (v view) id() string {
	if v.label == "" || v.isButton() {
		return v.key
	}
	return v.address.String()
}

// path returns v's route, or "" if only buttons lead there.
func (v view) path() string {
	if strings.HasPrefix(v.key, "/") {
		return v.key
	}
	return ""
}

func (v view) isButton() bool { return v.presses != nil }

// wayIn returns the control of s that leads to v, or nil.
func (v view) wayIn(s *screen.Screen) *screen.Control {
	return s.First(func(c screen.Control) bool {
		if v.isButton() {
			return isMenuButton(c) && c.Label == v.presses[len(v.presses)-1]
		}
		return c.Href == v.address.String()
	})
}

// linksOf returns the menu entries of a drawn page that may be opened, the records
// that its menu lists, and if asked its first other record. A menu that is folded away counts too.
func (t *Tour) linksOf(p *tab, wantsRecord bool) []view {
	drawn, err := page.Parse(p.URL, htmlHeader().Get("Content-Type"), p.Markup)
	if err != nil {
		return nil
	}
	inFragment := rewriteFragments(drawn)
	inMenu := map[string]bool{}
	for _, c := range p.Controls {
		inMenu[c.Href] = inMenu[c.Href] || c.InMenu
	}
	var views []view
	for _, link := range drawn.Evidence() {
		to := cmp.Or(inFragment[link.Node], link.URL)
		// Its place may show what its markup does not.
		isDrawnAsButton := link.Role == page.Button && len(link.Text) >= minEntry && isPlain(link.URL)
		isPlaced := inMenu[to.String()] && (link.Role == page.Loose || link.Role == page.Record || isDrawnAsButton)
		if (isPlaced || link.Role == page.Menu) && !t.Found.NamesRecord(link.Label) {
			link.Role, link.Sibling = page.Menu, nil
		}
		isEntry := link.Role == page.Menu || isPlaced && t.mayBeTable(link)
		isWanted := isEntry || link.Role == page.Record && wantsRecord
		if !isWanted || !address.SameOrigin(link.URL, drawn.URL) || policy.ShowsForm(link) || screen.IsForNew(to.String()) {
			continue
		}
		if turnsTo(to, p.URL) || to == link.URL && to.Fragment != "" && to.RequestURI() == p.URL.RequestURI() {
			continue
		}
		key := route.WithoutValues(link.URL, &link)
		decision := policy.MayOpenLink(link)
		if decision.Allowed && to != link.URL { // the server gets the part before #
			decision = policy.MayOpen(policy.Target{Request: policy.Request{URL: to.String()}})
		}
		if !decision.Allowed {
			t.leave("the route "+key, decision.Reason)
			continue
		}
		wantsRecord = wantsRecord && link.Role != page.Record
		v := view{address: to, key: key, rank: rankOf(cmp.Or(link.Label, path.Base(link.URL.Path)), false)}
		if route.Parse(link.URL, "").IsInSettings() { // whatever it is called
			v.rank = aside
		}
		if isEntry {
			v.label = link.Label
		}
		views = append(views, v)
	}
	return views
}

// isPlain reports whether u names no record and gives no value, so that it has nothing to act on.
func isPlain(u *url.URL) bool {
	return u.RawQuery == "" && len(route.Parse(u, "").WithIDs().Inputs()) == 0
}

// turnsTo reports whether to is another page of the list at here. A pager is often marked as a menu.
func turnsTo(to, here *url.URL) bool {
	choosesPage := func(p route.Part) bool { return route.IsPageKey(p.Key) && route.IsNumber(p.Value) }
	return to.Path == here.Path && to.Fragment == here.Fragment && slices.ContainsFunc(route.Parse(to, "").Query, choosesPage)
}

// mayBeTable reports whether a record that a menu lists may lead to records of its
// own. It is then judged as an entry, whose words count. A name such as _sessions is
// one that the software keeps for itself.
func (t *Tour) mayBeTable(link page.Evidence) bool {
	link.Role, link.Sibling = page.Menu, nil
	return !strings.HasPrefix(link.Label, "_") && !t.Found.NamesUnread(link.Label) && policy.MayOpenLink(link).Allowed
}

func (t *Tour) leave(what, why string) {
	if t.Trace != nil && !t.seen["left "+what] {
		t.seen["left "+what] = true
		t.Trace("left " + what + ": " + why)
	}
}

// The labels that are taken for menu entries are longer than a count or initials.
const (
	minEntry      = 3
	maxEntryWords = 4
)

// maxSubmenu is how many buttons a button may unfold, if they are places and not choices.
const maxSubmenu = 10

// These work the application's own frame, or start something.
var notAPlace = words.NewList(`collapse expand hide dark light theme language english deutsch français español
	fullscreen sort zoom refresh reload back
	deploy run start play pause resume scan rescan sync send export download print copy apply undo redo skip
	ok yes no next previous`, words.Change, words.New, words.SignIn, words.Search)

// isMenuButton reports whether c is an entry of a menu that has no address to judge it by.
func isMenuButton(c screen.Control) bool {
	_, fragment, hasFragment := strings.Cut(c.Href, "#")
	isRoute := strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/")
	isButton := c.Kind == screen.Button || hasFragment && !isRoute || strings.HasPrefix(c.Href, "javascript:")
	return isButton && (isInMenu(c) || namesList(c)) && !c.Disabled
}

func isInMenu(c screen.Control) bool { return c.InMenu || c.Type == "tab" }

var isListTool = text.Set(`actions columns details filters options tools`)

// namesList reports whether c says no more than "Queries" or "All patients".
func namesList(c screen.Control) bool {
	said := text.Words(strings.TrimPrefix(strings.ToLower(c.Label), "all "))
	return c.Row == 0 && len(said) == 1 && route.NamesMany(said[0]) && !isListTool(said[0])
}

// buttonsOf returns the views behind the buttons of the menu that from shows.
func (t *Tour) buttonsOf(p *tab, from view) []view {
	var views []view
	for _, c := range p.Where(isMenuButton) {
		isShort := len(c.Label) >= minEntry && len(strings.Fields(c.Label)) <= maxEntryWords
		isPersonal := words.Of(c.Name, c.Hints).Has(preferenceWords) || strings.Contains(c.Label, "@")
		isEntry := isShort && !isPersonal && !words.Of(c.Label).Has(notAPlace) && !words.Of(c.Hints).Has(plusIcon)
		mayBeTable := namesList(screen.Control{Label: c.Label}) && !t.Found.NamesUnread(c.Label)
		if !isEntry || t.Found.NamesRecord(c.Label) && !mayBeTable || !isInMenu(c) && t.lists != nil {
			continue
		}
		key := "the menu's " + strconv.Quote(text.Line(c.Label, 40))
		if decision := judge(c, page.Menu); !decision.Allowed {
			t.leave(key, decision.Reason)
			continue
		}
		if t.seen[key] {
			continue
		}
		presses := append(slices.Clone(from.presses), c.Label)
		next := view{address: from.address, presses: presses, key: key, label: c.Label, rank: rankOf(c.Label, true)}
		if from.rank == aside && !from.isButton() { // the parts of a page of settings
			next.rank = aside
		}
		views = append(views, next)
	}
	if from.isButton() && len(views) > maxSubmenu { // such as the languages to choose from
		for _, v := range views {
			t.seen[v.key] = true
		}
	}
	return views
}

// judge asks policy about a control, as it would about a link that looks the same.
// What its script then asks for is judged as each request of a hidden page is.
func judge(c screen.Control, role page.Role) policy.Decision {
	link := page.Evidence{Role: role, Label: c.Label, Classes: c.Hints}
	link.URL = &url.URL{Path: "/"}
	if u, err := address.Parse(c.Href); err == nil {
		link.URL = u
	}
	return policy.MayOpenLink(link)
}

// rewriteFragments turns each link to a route after # into a link to that route as
// a path, and returns the addresses that those links had.
func rewriteFragments(p *page.Page) map[*html.Node]*url.URL {
	was := map[*html.Node]*url.URL{}
	for _, n := range p.Elements(atom.A) {
		u := p.Resolve(page.Attr(n, "href"))
		if u == nil || !page.HasAttr(n, "href") || !address.SameOrigin(u, p.URL) {
			continue
		}
		path := strings.TrimPrefix(u.EscapedFragment(), "!")
		if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") {
			continue
		}
		was[n] = u
		n.Attr[slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })].Val = path
	}
	return was
}
