package reading

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// isScreen tells an application's page from one that was written for the public.
// There a lost value costs more than a stray line, and short lines are the rule.
func (o *outline) isScreen(d declarations) bool {
	if d.isArticle {
		return false
	}
	isSmall := o.freeProse < littleProse || o.freeProse < 2*littleProse && share(o.freeProse, o.freeWords) < mostly
	return isIntranet(o.page.URL.Hostname()) || isSignedIn(o.page) || !d.isPublished && isSmall
}

func isIntranet(host string) bool {
	_, err := netip.ParseAddr(host)
	isAddress := err == nil
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	return isAddress || lastLabel == host || isPrivateDomain(lastLabel)
}

var (
	isPrivateDomain = text.Set(`localhost local internal intranet lan corp home`)
	signOutAddress  = text.Pattern(`(?i)(?:log|sign)[-_]?(?:out|off)`)
)

// isSignedIn reports whether p offers to sign out, and not also to sign in.
func isSignedIn(p *page.Page) bool {
	offersOut := false
	for _, n := range p.Elements(atom.A, atom.Form) {
		target := strings.ToLower(page.Attr(n, "href") + page.Attr(n, "action") + page.Attr(n, "data-url"))
		switch {
		case strings.Contains(target, "out") || strings.Contains(target, "off"):
			offersOut = offersOut || signOutAddress().MatchString(target)
		case strings.Contains(target, "login") || strings.Contains(target, "signin"):
			return false
		}
	}
	return offersOut
}

// keepScreen keeps all that is in the screen's working area, but for its menus and buttons.
func (o *outline) keepScreen() {
	area := o.workingArea()
	for _, b := range o.blocks[area.first:area.end] {
		b.kept = b.kept || !b.isScreenFrame(area)
	}
}

// workingArea returns the innermost element that is marked or named as the
// content and holds most of the words outside the frame.
func (o *outline) workingArea() *box {
	free := make([]int, len(o.blocks)+1) // words before each block
	for i, b := range o.blocks {
		free[i+1] = free[i]
		if !b.around.Has(hint.Frame | hint.HeaderTag | hint.Header) {
			free[i+1] += b.words
		}
	}
	area := o.root()
	for _, b := range o.boxes {
		held := share(free[b.end]-free[b.first], free[area.end]-free[area.first])
		keepsTitle := b.titles > 0 || area.titles == 0 || area == o.root()
		if b == o.marked || b.hints.Has(hint.Content) && held > nearlyAll && keepsTitle {
			area = b
		}
	}
	return area
}

// isScreenFrame reports whether b, in the working area, is no content even so.
func (b *block) isScreenFrame(area *box) bool {
	const (
		foldsAway = hint.NavTag | hint.DialogTag | hint.Dropdown | hint.Popup
		menus     = hint.Menu | hint.Breadcrumb | hint.Pager
		leadsOn   = hint.Adjacent | hint.Share
		banners   = hint.HeaderTag | hint.Header | hint.FooterTag | hint.Footer
	)
	within := b.around &^ area.around
	isUnmarkedPage := area == b.page.root()
	switch {
	case b.isFieldValue():
		return b.isBare()
	case within.Has(foldsAway):
		return true
	case b.around.Has(hint.CellTag) && b.record != nil, b == b.page.heading:
		return false
	case within.Has(menus), within.Has(leadsOn) && b.linked > 0, b.isBare():
		return true
	case within.Has(banners) && b.record == nil && isUnmarkedPage:
		return !b.isHeading() || b.linked > 0
	case within.Has(hint.AsideTag | hint.Sidebar): // inside the working area, it often holds a record's values
		const minMenuLinks = 4
		return isUnmarkedPage || b.alike().linkLines >= minMenuLinks
	case b.staysOnPage():
		return b.record == nil && !b.isHeading()
	case within.Has(hint.Button) && b.linkLines > 0:
		return true
	}
	return b.isBeforeTitle() && b.record == nil && max(b.linkShare(), b.group.linkShare()) > mostly
}

// isFieldValue reports whether b is a form's control, even one that is styled as a dropdown.
func (b *block) isFieldValue() bool {
	return b.fields > 0 && !b.around.Has(hint.NavTag|hint.DialogTag|hint.Popup|hint.Menu)
}

// staysOnPage reports whether b is nothing but links to other parts of the page, as "Skip to content" is.
func (b *block) staysOnPage() bool {
	return b.words > 0 && !slices.ContainsFunc(b.leaves, func(leaf *html.Node) bool {
		link := linkAround(leaf)
		return strings.TrimSpace(leaf.Data) != "" && (link == nil || !strings.HasPrefix(page.Attr(link, "href"), "#"))
	})
}

// isBare reports whether b is only marks between links, or the box by which a record is selected.
func (b *block) isBare() bool {
	standsForValue := b.around.Has(hint.CellTag|hint.CodeTag) || b.group.end-b.group.first <= 2
	return b.words == 0 && !standsForValue && !slices.ContainsFunc(b.leaves, func(leaf *html.Node) bool {
		selectsRecord := b.record != nil && isToggle(leaf) && !page.HasAttr(leaf, "checked") && b.record.fields == 1
		return leaf.Type == html.ElementNode && !selectsRecord
	})
}
